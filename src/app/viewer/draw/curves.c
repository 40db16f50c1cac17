/* The round and slanted shapes. A pixel's coverage is taken from its centre's distance to the edge.
 * Each row visits only the columns that the shape can reach, and fills its solid middle at once. */
#include "app/viewer/draw/span.h"
#include "app/viewer/draw/svg.h"

/* The columns from `begin` up to `end`. */
typedef struct columns {
    int begin, end;
} columns;

/* Those of `limit` whose centres lie between `low` and `high`. */
static columns columns_between(columns limit, double low, double high) {
    const int begin = (int)qd_clamp(low + 0.5, limit.begin, limit.end);
    return (columns){begin, (int)qd_clamp(high + 0.5, begin, limit.end)};
}

static columns columns_of(qd_rect rect) {
    return (columns){rect.x, rect.x + rect.w};
}

static columns chord(columns limit, double centre, double radius, double rise) {
    const double half = radius > fabs(rise) ? sqrt(radius * radius - rise * rise) : 0;
    return columns_between(limit, centre - half, centre + half);
}

void qd_fill_disc(const qd_raster *raster, qd_vec2 centre, double radius, qd_colour colour) {
    colour = qd_themed(raster->theme, colour);
    if (raster->svg != NULL) {
        qd_svg_circle(raster, centre, radius, 0, colour);
        return;
    }
    const double reach = radius + 0.5;
    const qd_rect rect =
        qd_raster_touched(raster, qd_box_around(centre, (qd_vec2){radius, radius}));
    for (int y = rect.y; y < rect.y + rect.h; y++) {
        qd_colour *row = qd_raster_row(raster, y);
        const double rise = y + 0.5 - centre.y;
        const columns outer = chord(columns_of(rect), centre.x, reach, rise);
        const columns solid = chord(outer, centre.x, radius - 0.5, rise);
        qd_blend_span(row + solid.begin, solid.end - solid.begin, colour);
        const columns rims[] = {{outer.begin, solid.begin}, {solid.end, outer.end}};
        for (size_t side = 0; side < QD_COUNT_OF(rims); side++) {
            for (int x = rims[side].begin; x < rims[side].end; x++) {
                qd_blend_pixel(row + x, colour,
                               reach - qd_length((qd_vec2){x + 0.5 - centre.x, rise}));
            }
        }
    }
}

void qd_stroke_circle(const qd_raster *raster, qd_vec2 centre, double radius, double width,
                      qd_colour colour) {
    colour = qd_themed(raster->theme, colour);
    if (raster->svg != NULL) {
        qd_svg_circle(raster, centre, radius, width, colour);
        return;
    }
    const double spread = width / 2 + 0.5;
    const double reach = radius + spread;
    const qd_rect rect = qd_raster_touched(raster, qd_box_around(centre, (qd_vec2){reach, reach}));
    for (int y = rect.y; y < rect.y + rect.h; y++) {
        qd_colour *row = qd_raster_row(raster, y);
        const double rise = y + 0.5 - centre.y;
        const columns outer = chord(columns_of(rect), centre.x, reach, rise);
        const columns hole = chord(outer, centre.x, radius - spread, rise);
        const columns rims[] = {{outer.begin, hole.begin}, {hole.end, outer.end}};
        for (size_t side = 0; side < QD_COUNT_OF(rims); side++) {
            for (int x = rims[side].begin; x < rims[side].end; x++) {
                const double distance = qd_length((qd_vec2){x + 0.5 - centre.x, rise});
                qd_blend_pixel(row + x, colour, spread - fabs(distance - radius));
            }
        }
    }
}

void qd_stroke_line(const qd_raster *raster, qd_vec2 from, qd_vec2 to, double width,
                    qd_colour colour) {
    colour = qd_themed(raster->theme, colour);
    if (raster->svg != NULL) {
        qd_svg_path(raster, (qd_vec2[]){from, to}, 2, qd_max(width, DBL_MIN), colour);
        return;
    }
    const double reach = width / 2 + 0.5;
    const qd_box ends = qd_box_union(qd_box_of_point(from), qd_box_of_point(to));
    const qd_rect rect = qd_raster_touched(raster, qd_box_grown(ends, reach));
    const qd_vec2 along = qd_sub(to, from);
    const double length = qd_length(along);
    const qd_vec2 unit = length > 0 ? qd_scale(along, 1 / length) : (qd_vec2){1, 0};
    const bool is_level = fabs(unit.y) < 1e-6;
    const double slope = is_level ? 0 : unit.x / unit.y;
    const double half = is_level ? INFINITY : reach / fabs(unit.y);
    for (int y = rect.y; y < rect.y + rect.h && rect.w > 0; y++) {
        qd_colour *row = qd_raster_row(raster, y);
        const double rise = y + 0.5 - from.y;
        const double middle = from.x + rise * slope;
        const columns near = columns_between(columns_of(rect), middle - half, middle + half);
        for (int x = near.begin; x < near.end; x++) {
            const qd_vec2 offset = {x + 0.5 - from.x, rise};
            const double travel = qd_clamp(qd_dot(offset, unit), 0, length);
            qd_blend_pixel(row + x, colour,
                           reach - qd_length(qd_add_scaled(offset, unit, -travel)));
        }
    }
}

/* A point's depth inside an edge is dot(inward, point) + offset. */
typedef struct edge {
    qd_vec2 inward;
    double offset, run; /* run is 1 / inward.x */
} edge;

static uint32_t edges_of(const qd_vec2 *corners, uint32_t count, edge *edges) {
    double area = 0;
    for (uint32_t i = 2; i < count; i++) {
        area += qd_cross(qd_sub(corners[i - 1], corners[0]), qd_sub(corners[i], corners[0]));
    }
    uint32_t found = 0;
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        const qd_vec2 along = qd_sub(corners[i], corners[before]);
        const double length = qd_length(along);
        if (length > 0) {
            qd_vec2 inward = qd_scale(qd_perpendicular(along), copysign(1, area) / length);
            inward.x = fabs(inward.x) < 1e-9 ? 1e-9 : inward.x;
            edges[found++] = (edge){inward, -qd_dot(inward, corners[i]), 1 / inward.x};
        }
    }
    return found;
}

/* The columns at height `y` that are at least `depth` inside every edge. */
static columns columns_inside(columns limit, const edge *edges, uint32_t count, double y,
                              double depth) {
    double low = -INFINITY;
    double high = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        const double crossing = (depth - edges[i].offset - edges[i].inward.y * y) * edges[i].run;
        low = qd_max(low, edges[i].run > 0 ? crossing : low);
        high = qd_min(high, edges[i].run > 0 ? high : crossing);
    }
    return columns_between(limit, low, high);
}

static double depth_inside(const edge *edges, uint32_t count, qd_vec2 point) {
    double depth = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        depth = qd_min(depth, qd_dot(edges[i].inward, point) + edges[i].offset);
    }
    return depth;
}

void qd_fill_convex(const qd_raster *raster, const qd_vec2 *corners, uint32_t count,
                    qd_colour colour) {
    colour = qd_themed(raster->theme, colour);
    if (raster->svg != NULL) {
        qd_svg_path(raster, corners, count, 0, colour);
        return;
    }
    count = qd_min_u32(count, QD_MAX_CONVEX_CORNERS);
    qd_box bounds = QD_BOX_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        bounds = qd_box_union(bounds, qd_box_of_point(corners[i]));
    }
    const qd_rect rect = qd_raster_touched(raster, bounds);
    edge edges[QD_MAX_CONVEX_CORNERS];
    count = rect.w > 0 && rect.h > 0 ? edges_of(corners, count, edges) : 0;
    for (int y = rect.y; y < rect.y + rect.h && count > 0; y++) {
        qd_colour *row = qd_raster_row(raster, y);
        const columns outer = columns_inside(columns_of(rect), edges, count, y + 0.5, -0.5);
        const columns solid = columns_inside(outer, edges, count, y + 0.5, 0.5);
        qd_blend_span(row + solid.begin, solid.end - solid.begin, colour);
        const columns rims[] = {{outer.begin, solid.begin}, {solid.end, outer.end}};
        for (size_t side = 0; side < QD_COUNT_OF(rims); side++) {
            for (int x = rims[side].begin; x < rims[side].end; x++) {
                qd_blend_pixel(row + x, colour,
                               0.5 + depth_inside(edges, count, (qd_vec2){x + 0.5, y + 0.5}));
            }
        }
    }
}
