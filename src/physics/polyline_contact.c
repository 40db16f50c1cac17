/* Taken alone, a short segment under a polygon's corner is most easily pushed out sideways, and a
 * face that lands on several would be struck off centre by one. Either is a kick that the wall does
 * not give. So segments in line are joined into one stretch, and a stretch may not push in a
 * direction that its neighbours cover. */
#include "physics/polyline_contact.h"

#include "geom/polyline.h"

enum {
    MOST_REPEATS = 8 /* of one point, to look past for a neighbour */
};

/* Directions closer than this, in radians, are the same. */
static const double IN_LINE = 1e-9;

typedef struct stretch {
    qd_segment ends;
    qd_vec2 heading;      /* of length 1; zero while it has no length */
    uint32_t first, last; /* segments */
} stretch;

typedef struct search {
    const qd_piece *piece;
    const qd_polyline *polyline;
    bool is_sweep;
    qd_vec2 travel;

    bool has_stretch;
    stretch open;

    double fraction; /* INFINITY until a sweep hits */
    qd_contact best;
    qd_contact best_covered; /* for when nothing better is found: any push beats passing through */
    stretch covered_wall;
} search;

static void keep_deeper(qd_contact *kept, const qd_contact *contact) {
    if (contact->depth > kept->depth) {
        *kept = *contact;
    }
}

static qd_vec2 heading_of(qd_segment segment) {
    const qd_vec2 along = qd_sub(segment.to, segment.from);
    const double length = qd_length(along);
    return qd_scale(along, length > 0 ? 1 / length : 0);
}

static bool is_zero(qd_vec2 v) {
    return v.x == 0 && v.y == 0;
}

/* The heading of the next or previous segment with any length, round the seam of a closed path. */
static qd_vec2 heading_beside(const qd_polyline *polyline, uint32_t segment, bool is_forward) {
    const uint32_t end = is_forward ? polyline->last_live : polyline->first_live;
    const uint32_t other_end = is_forward ? polyline->first_live : polyline->last_live;
    const bool is_closed = is_zero(qd_sub(polyline->start_point, polyline->end_point));
    qd_vec2 heading = {0, 0};
    for (uint32_t i = 0; i <= MOST_REPEATS && is_zero(heading) && (segment != end || is_closed);
         i++) {
        segment = segment == end ? other_end : is_forward ? segment + 1 : segment - 1;
        heading = heading_of(qd_polyline_segment(polyline, segment));
    }
    return heading;
}

/* Whether the wall goes on, past the end that the piece meets, to come closer to it still. */
static bool is_covered(const qd_polyline *polyline, const stretch *wall, qd_vec2 normal) {
    const double slope = qd_dot(normal, wall->heading);
    return (slope > IN_LINE &&
            qd_dot(normal, heading_beside(polyline, wall->first, false)) > IN_LINE) ||
           (slope < -IN_LINE &&
            qd_dot(normal, heading_beside(polyline, wall->last, true)) < -IN_LINE);
}

/* Square to `heading`, on the side of `toward`. */
static qd_vec2 side_normal(qd_vec2 heading, qd_vec2 toward) {
    const qd_vec2 normal = qd_perpendicular(heading);
    return qd_dot(normal, toward) < 0 ? qd_negate(normal) : normal;
}

/* A covered contact can mean that a corner has gone under the wall. The segment to push it back is
 * the one nearest to that corner, which a sharp corner need not even overlap. */
static void try_sunken_corner(search *self) {
    const stretch *wall = &self->covered_wall;
    const qd_vec2 inward =
        side_normal(wall->heading, qd_sub(wall->ends.from, self->piece->position));
    const double radius = self->polyline->radius;
    const qd_vec2 corner = qd_piece_extreme(self->piece, inward);
    qd_polyline_place place;
    if (!qd_polyline_nearest(self->polyline, corner, &place)) {
        return;
    }
    const qd_vec2 heading = heading_of(qd_polyline_segment(self->polyline, place.segment));
    const qd_vec2 normal = side_normal(heading, inward);
    const qd_vec2 offset = qd_sub(corner, place.point);
    const double under = qd_dot(offset, normal);
    /* A corner that is more along the segment than across it is beyond the wall's end. */
    if (!is_zero(heading) && fabs(qd_dot(offset, heading)) <= fabs(under)) {
        keep_deeper(&self->best, &(qd_contact){normal, corner, under + radius});
    }
}

/* A circle needs no shape table: its centre is a ray, against a thicker wall. */
static bool sweep_circle(const search *self, qd_segment wall, double *fraction,
                         qd_contact *contact) {
    const qd_piece *circle = self->piece;
    const double slop = 2 * QD_TOUCH_TOLERANCE * circle->half.x;
    const qd_capsule_hit hit = qd_capsule_ray(wall, circle->half.x + self->polyline->radius - slop,
                                              circle->position, self->travel);
    if (hit.t == 0) {
        const qd_piece disc = qd_piece_circle(
            qd_segment_at(wall, qd_segment_nearest_fraction(wall, circle->position)),
            self->polyline->radius);
        return qd_piece_sweep(circle, self->travel, &disc, fraction, contact);
    }
    if (hit.t > 1) {
        return false;
    }
    const qd_vec2 stop = qd_add_scaled(circle->position, self->travel, hit.t);
    *fraction = hit.t;
    *contact =
        (qd_contact){qd_negate(hit.normal), qd_add_scaled(stop, hit.normal, -circle->half.x), slop};
    return true;
}

static void try_stretch(search *self, const stretch *wall) {
    const qd_segment ends = wall->ends;
    const double values[] = {ends.from.x, ends.from.y, ends.to.x, ends.to.y,
                             self->polyline->radius};
    const qd_piece other = {
        .shape = qd_shape_segment(), .geometry = {values, QD_COUNT_OF(values)}, .turn = {1, 0}};
    qd_contact contact;
    if (self->is_sweep) {
        double fraction;
        const bool is_hit = self->piece->is_circle ? sweep_circle(self, ends, &fraction, &contact)
                                                   : qd_piece_sweep(self->piece, self->travel,
                                                                    &other, &fraction, &contact);
        if (is_hit && fraction < self->fraction) {
            self->fraction = fraction;
            self->best = contact;
        }
    } else if (qd_piece_contact(self->piece, &other, &contact)) {
        if (!is_covered(self->polyline, wall, contact.normal)) {
            keep_deeper(&self->best, &contact);
        } else if (contact.depth > self->best_covered.depth) {
            self->best_covered = contact;
            self->covered_wall = *wall;
        }
    }
}

/* Segments come in order along the path. A stretch is tried once it can grow no more. */
static bool take_segment(void *user, uint32_t segment, qd_vec2 from, qd_vec2 to) {
    search *self = user;
    stretch *open = &self->open;
    const qd_vec2 heading = heading_of((qd_segment){from, to});
    if (self->has_stretch && segment == open->last + 1 && qd_dot(open->heading, heading) >= 0 &&
        fabs(qd_cross(open->heading, heading)) <= IN_LINE) {
        open->ends.to = to;
        open->heading = is_zero(open->heading) ? heading : open->heading;
        open->last = segment;
        return true;
    }
    if (self->has_stretch) {
        try_stretch(self, open);
    }
    *open = (stretch){{from, to}, heading, segment, segment};
    self->has_stretch = true;
    return true;
}

static void search_along(search *self) {
    const qd_box start = qd_piece_bounds(self->piece);
    const qd_box region = qd_box_union(start, qd_box_shifted(start, self->travel));
    qd_polyline_query_box(self->polyline, region, take_segment, self);
    if (self->has_stretch) {
        try_stretch(self, &self->open);
    }
}

bool qd_polyline_contact(const qd_piece *piece, const qd_polyline *polyline, qd_contact *contact) {
    if (piece->is_circle) {
        qd_polyline_place place;
        if (!qd_polyline_nearest_within(polyline, piece->position, piece->half.x + polyline->radius,
                                        &place)) {
            return false;
        }
        const qd_piece disc = qd_piece_circle(place.point, polyline->radius);
        return qd_piece_contact(piece, &disc, contact);
    }
    search self = {.piece = piece, .polyline = polyline};
    search_along(&self);
    if (self.best_covered.depth > 0) {
        try_sunken_corner(&self);
    }
    *contact = self.best.depth > 0 ? self.best : self.best_covered;
    return contact->depth > 0;
}

bool qd_polyline_sweep(const qd_piece *piece, qd_vec2 travel, const qd_polyline *polyline,
                       double *fraction, qd_contact *contact) {
    search self = {piece, polyline, true, travel, .fraction = INFINITY};
    search_along(&self);
    *fraction = self.fraction;
    *contact = self.best;
    return self.fraction <= 1;
}
