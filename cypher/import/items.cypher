// Add or update items. Properties that a row does not mention stay as they are.
// $rows: [{id, properties, slot, slot_from_title, audience_guess}]; listed_at is in epoch ms.
UNWIND $rows AS row
MERGE (item:Item {id: row.id})
SET item += row.properties, item.placeholder = null
SET item.slot = coalesce(row.slot, nullIf(item.slot, 'other'), row.slot_from_title, 'other'),
    item.audience = coalesce(item.audience, row.audience_guess),
    item.available = coalesce(item.available, true),
    item.listed_at = CASE WHEN row.properties.listed_at IS NULL THEN item.listed_at
                          ELSE datetime({epochMillis: row.properties.listed_at}) END
