/* Boost.Geometry's R-tree in floats, bulk loaded, with eight boxes a node. */
#include "peers/indexes.h"

#include <boost/geometry.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/iterator/function_output_iterator.hpp>

#include <vector>

namespace {

namespace geometry = boost::geometry;
using point = geometry::model::point<float, 2, geometry::cs::cartesian>;
using box = geometry::model::box<point>;
using entry = std::pair<box, uint32_t>;

struct engine {
    geometry::index::rtree<entry, geometry::index::quadratic<8>> tree;
    const qd_box *boxes;
};

point narrow(qd_vec2 v) {
    return point(static_cast<float>(v.x), static_cast<float>(v.y));
}

box narrow(qd_box b) {
    return box(narrow(b.min), narrow(b.max));
}

qd_box widen(const box &b) {
    return {{b.min_corner().get<0>(), b.min_corner().get<1>()},
            {b.max_corner().get<0>(), b.max_corner().get<1>()}};
}

template <typename Predicate, typename Visit>
void each(void *self, const Predicate &wanted, Visit visit) {
    static_cast<engine *>(self)->tree.query(wanted, boost::make_function_output_iterator(visit));
}

void *create(const qd_box *boxes, uint32_t count) {
    std::vector<entry> entries;
    entries.reserve(count);
    for (uint32_t i = 0; i < count; i++) {
        entries.emplace_back(narrow(boxes[i]), i);
    }
    return new engine{decltype(engine::tree)(entries), boxes};
}

void destroy(void *self) {
    delete static_cast<engine *>(self);
}

void move(void *self, uint32_t item, qd_box from) {
    auto *index = static_cast<engine *>(self);
    index->tree.remove(entry(narrow(from), item));
    index->tree.insert(entry(narrow(index->boxes[item]), item));
}

double query(void *self, qd_box area) {
    double sum = 0;
    each(self, geometry::index::intersects(narrow(area)),
         [&](const entry &hit) { sum += hit.second + 1; });
    return sum;
}

double cast(void *self, qd_vec2 from, qd_vec2 to) {
    double clear = 1;
    const geometry::model::segment<point> ray(narrow(from), narrow(to));
    each(self, geometry::index::intersects(ray),
         [&](const entry &hit) { clear = peer_clip(widen(hit.first), from, to, clear); });
    return clear;
}

double nearest(void *self, qd_vec2 from) {
    double sum = 0;
    each(self, geometry::index::nearest(narrow(from), PEER_NEAREST),
         [&](const entry &hit) { sum += peer_distance(widen(hit.first), from); });
    return sum;
}

/* In the tree's own order, which keeps each query's nodes in the cache for the next. */
double pairs(void *self) {
    double sum = 0;
    for (const entry &one : static_cast<engine *>(self)->tree) {
        each(self, geometry::index::intersects(one.first), [&](const entry &other) {
            sum += one.second < other.second ? one.second + other.second : 0;
        });
    }
    return sum;
}

} // namespace

const peer_index peer_boost_index = {create, destroy, move, move, query, cast, nearest, pairs};
