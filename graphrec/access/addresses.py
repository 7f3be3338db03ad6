"""Whom a limit on a network address holds for."""

from ipaddress import IPv6Address, IPv6Network


def household(address: str) -> str:
    """One subscriber has a whole IPv6 /64 to choose addresses from."""
    try:
        parsed = IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
