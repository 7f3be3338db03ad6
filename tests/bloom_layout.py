"""The layout of a perspective that Bloom 2.7 exported: a type, or a list or map of layouts."""

PROPERTY = {"propertyKey": str, "type": str, "dataType": str}
QUERY = {"name": str, "id": str, "createdAt": int, "cypher": str}
QUERY |= {"isUpdateQuery": type(None), "hasCypherErrors": bool}
STYLE = {"name": str, "color": str, "size": int, "captionKeys": [str]}
STAMPS = {"createdAt": int, "lastEditedAt": int}
PARAMETER = {"name": str, "dataType": str, "collapsed": bool, "cypher": type(None)}
PARAMETER |= {"suggestionLabel": str, "suggestionProp": str, "suggestionBoolean": bool}
CATEGORY = STYLE | STAMPS | {"id": int, "labels": [str], "icon": str, "styleRules": list}
CATEGORY |= {"properties": [{"name": str, "exclude": bool, "dataType": str}]}
PERSPECTIVE = STAMPS | {
    "name": str,
    "id": str,
    "version": str,
    "categories": [CATEGORY],
    "labels": dict,
    "relationshipTypes": [STYLE | {"id": str, "properties": [PROPERTY]}],
    "palette": {"colors": [str], "currentIndex": int},
    "templates": [QUERY | {"text": str, "params": [PARAMETER]}],
    "sceneActions": [QUERY | {"categories": [int], "relationshipTypes": list}],
    "hiddenRelationshipTypes": [str],
    "hiddenCategories": list,
    "hideUncategorisedData": bool,
    "isAuto": bool,
    "parentPerspectiveId": bool,
    "metadata": {
        "pathSegments": [{"source": str, "relationshipType": str, "target": str}],
        "indexes": list,
        "stats": {"labels": dict, "relationshipTypes": dict},
    },
}


def assert_laid_out(value, layout):
    if isinstance(layout, dict):
        assert value.keys() == layout.keys()
        for key in layout:
            assert_laid_out(value[key], layout[key])
    elif isinstance(layout, list):
        for element in value:
            assert_laid_out(element, layout[0])
    else:
        assert isinstance(value, layout)
