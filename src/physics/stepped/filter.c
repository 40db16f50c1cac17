#include "physics/stepped/filter.h"

#include "geom/wrap.h"
#include "physics/obstacles.h"

/* It is tested from the body that moves, or of two from the lower id, whichever came first. */
static void sense(const qd_bodies *bodies, qd_pair pair, qd_tally *tally) {
    const bool is_static[] = {pair.a < bodies->static_count, pair.b < bodies->static_count};
    if (is_static[0] && is_static[1]) {
        return;
    }
    if (is_static[0] ||
        (!is_static[1] && qd_bodies_id(bodies, pair.b) < qd_bodies_id(bodies, pair.a))) {
        pair = (qd_pair){pair.b, pair.a};
    }
    const qd_piece own = qd_piece_of(bodies, qd_bodies_at(bodies, pair.a));
    const qd_box box = qd_box_around(own.position, own.half);
    for (uint32_t copy = 0; copy < (bodies->space.is_periodic ? QD_WRAP_SHIFTS : 1); copy++) {
        const qd_vec2 shift = qd_wrap_shift(bodies->space.size, copy);
        qd_contact contact;
        if (qd_box_overlaps(box, qd_box_shifted(qd_bodies_box(bodies, pair.b), shift)) &&
            qd_body_contact(bodies, pair.b, shift, &own, &contact)) {
            qd_tally_touch(tally, pair.a, pair.b, contact.point, contact.normal);
            return;
        }
    }
}

uint32_t qd_filter_pairs(const qd_bodies *bodies, const qd_pair *pairs, uint32_t count,
                         qd_pair *solid, qd_tally *tally) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const qd_body_ref a = qd_bodies_at(bodies, pairs[i].a);
        const qd_body_ref b = qd_bodies_at(bodies, pairs[i].b);
        const bool do_meet = qd_filters_meet(qd_body_filter(a), qd_body_filter(b));
        if (!a.slice->is_sensor && !b.slice->is_sensor) {
            solid[kept] = pairs[i];
            kept += do_meet;
        } else if (do_meet && tally->keeps_touches) {
            sense(bodies, pairs[i], tally);
        }
    }
    return kept;
}
