/* Tiled's XML syntax, .tmx, .tsx and .tx. */
#include "io/maps/tiled.h"

#include <expat.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_DEPTH = 2 * QD_TILED_MAX_GROUP_DEPTH
};

/* Tilesets and objects have <data> and <tile> elements too, so a name counts only in its place. */
typedef enum element {
    IN_NOTHING,
    IN_MAP,
    IN_GROUP,
    IN_LAYER,
    IN_CHUNKED_DATA,
    IN_TILES,
    IN_OBJECT_LAYER,
    IN_TILESET,
    IN_TILESET_TILE,
    IN_TILE_SHAPES,
    IN_TEMPLATE,
    IN_OBJECT,
    IN_TILE_PROPERTIES,
    IN_OBJECT_PROPERTIES,
    IN_PROPERTY_TEXT,
    IN_OTHER
} element;

typedef struct reader {
    qd_tiled *tiled;
    XML_Parser parser;
    qd_status status;
    element open[MAX_DEPTH + 1];
    uint32_t depth;
    char *encoding; /* gets the declared one, of QD_TILED_NAME_SIZE bytes at most */
} reader;

static uint32_t current_line(const reader *in) {
    return (uint32_t)XML_GetCurrentLineNumber(in->parser);
}

static void stop_unless_ok(reader *in, qd_status status) {
    if (status != QD_OK) {
        in->status =
            qd_error_at(in->tiled->error, in->tiled->source->name, current_line(in), status);
        XML_StopParser(in->parser, XML_FALSE);
    }
}

static const char *attribute(const void *attributes, const char *name, qd_number_text *spare) {
    (void)spare;
    for (const char *const *pair = attributes; pair[0] != NULL; pair += 2) {
        if (strcmp(pair[0], name) == 0) {
            return pair[1];
        }
    }
    return NULL;
}

static qd_status start_root(qd_tiled *tiled, const char *name, qd_tiled_element tag,
                            element *kind) {
    const char *wanted = qd_tiled_kind_name(tiled->kind);
    if (strcmp(name, wanted) != 0) {
        return QD_FAIL(tiled->error, QD_ERROR_INPUT,
                       "this file holds a <%.40s>; a Tiled %s holds a <%s>", name, wanted, wanted);
    }
    if (tiled->kind == QD_TILED_TEMPLATE) {
        *kind = IN_TEMPLATE;
        return QD_OK;
    }
    *kind = tiled->kind == QD_TILED_MAP ? IN_MAP : IN_TILESET;
    return *kind == IN_MAP ? qd_tiled_set_map(tiled, tag) : qd_tiled_add_tileset(tiled, tag);
}

static qd_status start_in_group(qd_tiled *tiled, const char *name, qd_tiled_element tag,
                                element *kind) {
    if (strcmp(name, "group") == 0) {
        *kind = IN_GROUP;
        return qd_tiled_open_group(tiled, tag);
    }
    if (strcmp(name, "tileset") == 0) {
        *kind = IN_TILESET;
        return qd_tiled_add_tileset(tiled, tag);
    }
    const bool is_object_layer = strcmp(name, "objectgroup") == 0;
    if (is_object_layer || strcmp(name, "layer") == 0) {
        *kind = is_object_layer ? IN_OBJECT_LAYER : IN_LAYER;
        return qd_tiled_add_layer(tiled, tag, is_object_layer);
    }
    return QD_OK;
}

static qd_status start_in_layer(qd_tiled *tiled, element parent, const char *name,
                                qd_tiled_element tag, element *kind) {
    if (parent == IN_LAYER && strcmp(name, "data") == 0) {
        *kind = tiled->is_infinite ? IN_CHUNKED_DATA : IN_TILES;
        qd_tiled_set_encoding(tiled, tag);
        return tiled->is_infinite ? QD_OK : qd_tiled_add_chunk(tiled, NULL);
    }
    if (parent == IN_CHUNKED_DATA && strcmp(name, "chunk") == 0) {
        *kind = IN_TILES;
        return qd_tiled_add_chunk(tiled, &tag);
    }
    if (parent == IN_TILES && strcmp(name, "tile") == 0) {
        const char *id = attribute(tag.self, "gid", NULL);
        QD_TRY(id != NULL ? qd_tiled_add_text(tiled, id, strlen(id))
                          : qd_tiled_add_text(tiled, "0", 1));
        return qd_tiled_add_text(tiled, ",", 1);
    }
    return QD_OK;
}

static qd_status start_among_objects(qd_tiled *tiled, const char *name, qd_tiled_element tag,
                                     qd_tiled_range *objects, element *kind) {
    if (strcmp(name, "object") != 0) {
        return QD_OK;
    }
    *kind = IN_OBJECT;
    return qd_tiled_add_object(tiled, tag, objects);
}

static qd_status start_in_object(qd_tiled *tiled, const char *name, qd_tiled_element tag,
                                 element *kind) {
    *kind = strcmp(name, "properties") == 0 ? IN_OBJECT_PROPERTIES : IN_OTHER;
    const char *points = attribute(tag.self, "points", NULL);
    if (!qd_tiled_set_figure(tiled, name) || points == NULL) {
        return QD_OK;
    }
    qd_chars rest = qd_chars_trimmed((qd_chars){points, points + strlen(points)});
    while (qd_chars_length(rest) > 0) {
        qd_chars y = qd_chars_take_first_word(&rest);
        const qd_chars x = qd_chars_take_until(&y, ',');
        QD_TRY(qd_tiled_add_point(tiled, x, y));
    }
    return QD_OK;
}

static qd_status start_in_tileset(qd_tiled *tiled, const char *name, qd_tiled_element tag,
                                  element *kind) {
    if (strcmp(name, "tile") == 0) {
        *kind = IN_TILESET_TILE;
        return qd_tiled_add_tile(tiled, tag, 0);
    }
    return strcmp(name, "tileoffset") == 0 ? qd_tiled_set_tile_offset(tiled, tag) : QD_OK;
}

static qd_status start_in_tile(qd_tiled *tiled, const char *name, qd_tiled_element tag,
                               element *kind) {
    if (strcmp(name, "objectgroup") == 0) {
        *kind = IN_TILE_SHAPES;
    } else if (strcmp(name, "properties") == 0) {
        *kind = IN_TILE_PROPERTIES;
    }
    return strcmp(name, "image") == 0 ? qd_tiled_set_tile_image(tiled, tag) : QD_OK;
}

/* A value of several lines is the element's text. */
static qd_status start_property(qd_tiled *tiled, bool is_of_tile, qd_tiled_element tag,
                                element *kind) {
    const char *value = attribute(tag.self, "value", NULL);
    const char *type = attribute(tag.self, "type", NULL);
    if (type != NULL && (strcmp(type, "class") == 0 || strcmp(type, "list") == 0)) {
        return QD_OK;
    }
    *kind = value == NULL ? IN_PROPERTY_TEXT : IN_OTHER;
    return qd_tiled_add_property(tiled, is_of_tile, attribute(tag.self, "name", NULL), value);
}

static qd_status start(const reader *in, const char *name, const char **attributes, element *kind) {
    qd_tiled *tiled = in->tiled;
    const element parent = in->open[in->depth];
    const qd_tiled_element tag = {(const void *)attributes, attribute, current_line(in)};
    if (in->depth == MAX_DEPTH) {
        return QD_FAIL(tiled->error, QD_ERROR_LIMIT, "elements are nested past the limit of %d",
                       MAX_DEPTH);
    }
    switch (parent) {
    case IN_NOTHING:
        return start_root(tiled, name, tag, kind);
    case IN_MAP:
    case IN_GROUP:
        return start_in_group(tiled, name, tag, kind);
    case IN_TILESET:
        return start_in_tileset(tiled, name, tag, kind);
    case IN_TILESET_TILE:
        return start_in_tile(tiled, name, tag, kind);
    case IN_TILE_SHAPES:
        return start_among_objects(tiled, name, tag, &qd_tiled_latest_tile(tiled)->shapes, kind);
    case IN_OBJECT_LAYER:
        return start_among_objects(tiled, name, tag, &qd_tiled_latest_layer(tiled)->objects, kind);
    case IN_TEMPLATE:
        return strcmp(name, "tileset") == 0
                   ? start_in_group(tiled, name, tag, kind)
                   : start_among_objects(tiled, name, tag, &tiled->template_objects, kind);
    case IN_OBJECT:
        return start_in_object(tiled, name, tag, kind);
    case IN_TILE_PROPERTIES:
    case IN_OBJECT_PROPERTIES:
        return start_property(tiled, parent == IN_TILE_PROPERTIES, tag, kind);
    default:
        return start_in_layer(tiled, parent, name, tag, kind);
    }
}

static void XMLCALL on_start(void *user, const char *name, const char **attributes) {
    reader *in = user;
    element kind = IN_OTHER;
    stop_unless_ok(in, start(in, name, attributes, &kind));
    if (in->status == QD_OK) {
        in->open[++in->depth] = kind;
    }
}

static void XMLCALL on_end(void *user, const char *name) {
    (void)name;
    reader *in = user;
    if (in->status == QD_OK && in->open[in->depth--] == IN_GROUP) {
        qd_tiled_close_group(in->tiled);
    }
}

static void XMLCALL on_text(void *user, const char *text, int size) {
    reader *in = user;
    if (in->status != QD_OK) {
        return;
    }
    if (in->open[in->depth] == IN_TILES) {
        stop_unless_ok(in, qd_tiled_add_text(in->tiled, text, (size_t)size));
    } else if (in->open[in->depth] == IN_PROPERTY_TEXT) {
        stop_unless_ok(in, qd_tiled_add_property_text(in->tiled, text, (size_t)size));
    } else if (in->open[in->depth] == IN_CHUNKED_DATA &&
               qd_chars_length(qd_chars_trimmed((qd_chars){text, text + size})) > 0) {
        stop_unless_ok(in, QD_FAIL(in->tiled->error, QD_ERROR_INPUT,
                                   "an infinite map's tiles must be inside a <chunk>"));
    }
}

/* Entities could make a small file huge, and Tiled writes none. */
static void XMLCALL on_doctype(void *user, const char *name, const char *system_id,
                               const char *public_id, int has_declarations) {
    (void)name, (void)system_id, (void)public_id;
    reader *in = user;
    if (has_declarations) {
        stop_unless_ok(in, QD_FAIL(in->tiled->error, QD_ERROR_UNSUPPORTED,
                                   "declarations inside a DOCTYPE are not supported"));
    }
}

/* Every form of Unicode is UTF-8 by now, whatever the first line says. */
static void XMLCALL on_declaration(void *user, const char *version, const char *encoding,
                                   int standalone) {
    (void)version, (void)standalone;
    reader *in = user;
    if (encoding != NULL && strncasecmp(encoding, "UTF", 3) != 0) {
        qd_copy_utf8(in->encoding, QD_TILED_NAME_SIZE, encoding);
        in->status = QD_INTERRUPTED;
        XML_StopParser(in->parser, XML_FALSE);
    }
}

/* Unless `encoding` is NULL, a declared one is put there and gives QD_INTERRUPTED. */
static qd_status parse(qd_tiled *tiled, const qd_source *source, char *encoding) {
    reader in = {.tiled = tiled, .parser = XML_ParserCreate("UTF-8")};
    in.encoding = encoding;
    if (in.parser == NULL) {
        return QD_FAIL_MEMORY(tiled->error);
    }
    XML_SetUserData(in.parser, &in);
    XML_SetElementHandler(in.parser, on_start, on_end);
    XML_SetCharacterDataHandler(in.parser, on_text);
    XML_SetStartDoctypeDeclHandler(in.parser, on_doctype);
    XML_SetXmlDeclHandler(in.parser, encoding != NULL ? on_declaration : NULL);
    if (XML_Parse(in.parser, source->text, (int)source->size, XML_TRUE) != XML_STATUS_OK &&
        in.status == QD_OK) {
        const enum XML_Error cause = XML_GetErrorCode(in.parser);
        const bool ends_early = cause == XML_ERROR_NO_ELEMENTS || cause == XML_ERROR_UNCLOSED_TOKEN;
        in.status = ends_early ? QD_FAIL_AT(tiled->error, source->name, current_line(&in),
                                            "the file ends before </%s>; it may be truncated",
                                            qd_tiled_kind_name(tiled->kind))
                               : QD_FAIL_AT(tiled->error, source->name, current_line(&in),
                                            "this is not valid XML: %s", XML_ErrorString(cause));
    }
    XML_ParserFree(in.parser);
    return in.status;
}

static qd_status parse_from(qd_tiled *tiled, const char *encoding) {
    qd_source copy;
    qd_status status = qd_source_convert(tiled->memory, tiled->source, encoding, &copy);
    if (status == QD_OK) {
        status = parse(tiled, &copy, NULL);
    } else if (status == QD_ERROR_ARGUMENT) {
        status =
            QD_FAIL_AT(tiled->error, copy.name, 1,
                       "the encoding \"%.40s\" is not known; save the file as UTF-8", encoding);
    } else if (status == QD_ERROR_INPUT) {
        status =
            QD_FAIL_AT(tiled->error, copy.name, qd_source_line(&copy, strlen(copy.text)),
                       "this is not text in %.40s, the encoding that the file declares", encoding);
    } else {
        status = QD_FAIL_MEMORY(tiled->error);
    }
    qd_source_free(tiled->memory, &copy);
    return status;
}

qd_status qd_tiled_read_xml(qd_tiled *tiled) {
    const qd_source *source = tiled->source;
    /* A byte-order mark, which the source's text starts after, overrules the declaration. */
    const bool has_mark = source->owned != NULL && source->text != source->owned;
    char encoding[QD_TILED_NAME_SIZE] = "";
    const qd_status status = parse(tiled, source, has_mark ? NULL : encoding);
    return status == QD_INTERRUPTED ? parse_from(tiled, encoding) : status;
}
