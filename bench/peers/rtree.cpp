/* Boost.Geometry's R-tree, bulk loaded. */
#include "peers/peers.h"

#include <boost/geometry/algorithms/intersects.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <boost/iterator/function_output_iterator.hpp>

#include <vector>

namespace geometry = boost::geometry;
using point = geometry::model::point<double, 2, geometry::cs::cartesian>;
using box = geometry::model::box<point>;
using entry = std::pair<box, uint32_t>;

uint64_t peer_rtree_pairs(const qd_box *boxes, uint32_t count) {
    std::vector<entry> entries;
    entries.reserve(count);
    for (uint32_t i = 0; i < count; i++) {
        entries.emplace_back(
            box({boxes[i].min.x, boxes[i].min.y}, {boxes[i].max.x, boxes[i].max.y}), i);
    }
    const geometry::index::rtree<entry, geometry::index::quadratic<16>> tree(entries);
    uint64_t pairs = 0;
    /* In the tree's own order, which keeps each query's nodes in the cache for the next. */
    for (const entry &one : tree) {
        const auto tally = [&](const entry &other) { pairs += one.second < other.second; };
        tree.query(geometry::index::intersects(one.first),
                   boost::make_function_output_iterator(tally));
    }
    return pairs;
}
