/* A quadtree, whole and untuned. To prove it right, and to see what tuning buys:
 *
 *     cc -O2 -shared -fPIC quadtree.c -o quadtree.so -lm
 *     quadrille compare gas --plugin ./quadtree.so
 *     quadrille gas --plugin ./quadtree.so --broad my-quadtree
 *
 * Testing every item against every other takes n * n / 2 tests. But two items on opposite sides of
 * a line cannot touch. So a crowded node draws a cross through its middle, and hands each item down
 * to the quarter that it lies in. Only the items that lie on the cross stay behind. */
#include <quadrille/broad.h>

#include <math.h>
#include <stdlib.h>

enum {
    CAPACITY = 8,  /* a leaf with more items than this splits... */
    MAX_DEPTH = 16 /* ...unless it is this deep: no cross can part a pile on one spot */
};

/* The tree knows nothing about an item but what these functions do with it. The quadtree_
 * functions are its interface; start from (quadtree){bounds, {.area = where_items_are}}. */
typedef qd_box bounds_fn(const void *item);
typedef void found_fn(void *user, const void *item, const void *other);

typedef struct entry {
    const void *item;
    struct entry *next;
} entry;

typedef struct node {
    qd_box area;
    uint32_t depth, count;
    entry *entries;
    struct node *children; /* NULL, or two rows of two */
} node;

typedef struct quadtree {
    bounds_fn *bounds;
    node root;
} quadtree;

static bool overlap(qd_box a, qd_box b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

static qd_vec2 middle(qd_box box) {
    return (qd_vec2){(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2};
}

/* Only the cross decides, so an item outside the root's area has a quarter too. */
static int quarter_of(const node *at, qd_vec2 point) {
    const qd_vec2 cross = middle(at->area);
    return (point.x >= cross.x) + 2 * (point.y >= cross.y);
}

/* Goes down for as long as both corners of the item lie in one quarter. */
static node *place(const quadtree *tree, node *at, entry *added) {
    const qd_box box = tree->bounds(added->item);
    while (at->children != NULL && quarter_of(at, box.min) == quarter_of(at, box.max)) {
        at = &at->children[quarter_of(at, box.min)];
    }
    added->next = at->entries;
    at->entries = added;
    at->count++;
    return at;
}

/* With no memory for children, the leaf stays crowded: slower, but still right. */
static void split(const quadtree *tree, node *leaf) {
    leaf->children = calloc(4, sizeof(node));
    const double x[] = {leaf->area.min.x, middle(leaf->area).x, leaf->area.max.x};
    const double y[] = {leaf->area.min.y, middle(leaf->area).y, leaf->area.max.y};
    for (int i = 0; i < 4 && leaf->children != NULL; i++) {
        leaf->children[i].area = (qd_box){{x[i % 2], y[i / 2]}, {x[i % 2 + 1], y[i / 2 + 1]}};
        leaf->children[i].depth = leaf->depth + 1;
    }
    entry *waiting = leaf->entries;
    leaf->entries = NULL;
    leaf->count = 0;
    for (entry *next; waiting != NULL; waiting = next) {
        next = waiting->next;
        place(tree, leaf, waiting);
    }
}

bool quadtree_insert(quadtree *tree, const void *item) {
    entry *added = malloc(sizeof *added);
    if (added == NULL) {
        return false;
    }
    added->item = item;
    node *home = place(tree, &tree->root, added);
    if (home->children == NULL && home->count > CAPACITY && home->depth < MAX_DEPTH) {
        split(tree, home);
    }
    return true;
}

/* Tests `item` against a node's entries from `first` on, then in each quarter that it reaches. */
static void search(const quadtree *tree, const node *at, const entry *first, const void *item,
                   found_fn *found, void *user) {
    const qd_box box = tree->bounds(item);
    for (const entry *each = first; each != NULL; each = each->next) {
        if (overlap(box, tree->bounds(each->item))) {
            found(user, item, each->item);
        }
    }
    const int low = quarter_of(at, box.min);
    const int high = quarter_of(at, box.max);
    for (int row = low / 2; row <= high / 2 && at->children != NULL; row++) {
        for (int column = low % 2; column <= high % 2; column++) {
            const node *child = &at->children[column + 2 * row];
            search(tree, child, child->entries, item, found, user);
        }
    }
}

/* Finds all that overlap `item`, which need not be in the tree. */
void quadtree_query(const quadtree *tree, const void *item, found_fn *found, void *user) {
    search(tree, &tree->root, tree->root.entries, item, found, user);
}

/* Each item looks only later in its own list, and further down. So no pair is found twice. */
void quadtree_pairs(const quadtree *tree, const node *at, found_fn *found, void *user) {
    for (const entry *each = at->entries; each != NULL; each = each->next) {
        search(tree, at, each->next, each->item, found, user);
    }
    for (int i = 0; i < 4 && at->children != NULL; i++) {
        quadtree_pairs(tree, &at->children[i], found, user);
    }
}

void quadtree_free(node *at) {
    for (entry *each = at->entries, *next; each != NULL; each = next) {
        next = each->next;
        free(each);
    }
    for (int i = 0; i < 4 && at->children != NULL; i++) {
        quadtree_free(&at->children[i]);
    }
    free(at->children);
}

/* That is the whole quadtree. The rest plugs it into quadrille, whose items are plain boxes. */

typedef struct plugin {
    quadtree tree;
    const qd_box *boxes;
    qd_pairs_fn *report; /* NULL once it has asked to stop */
    void *user;
} plugin;

static qd_box box_itself(const void *item) {
    return *(const qd_box *)item;
}

static void *create(void) {
    return calloc(1, sizeof(plugin));
}

static void destroy(void *self) {
    quadtree_free(&((plugin *)self)->tree.root);
    free(self);
}

static bool build(void *data, const qd_box *boxes, uint32_t count) {
    plugin *self = data;
    qd_box area = count > 0 ? boxes[0] : (qd_box){0};
    for (uint32_t i = 1; i < count; i++) {
        area.min = (qd_vec2){fmin(area.min.x, boxes[i].min.x), fmin(area.min.y, boxes[i].min.y)};
        area.max = (qd_vec2){fmax(area.max.x, boxes[i].max.x), fmax(area.max.y, boxes[i].max.y)};
    }
    quadtree_free(&self->tree.root);
    *self = (plugin){.tree = {box_itself, {.area = area}}, .boxes = boxes};
    bool has_memory = true;
    for (uint32_t i = 0; i < count && has_memory; i++) {
        has_memory = quadtree_insert(&self->tree, &boxes[i]);
    }
    return has_memory;
}

static void report_pair(void *data, const void *a, const void *b) {
    plugin *self = data;
    const qd_pair pair = {(uint32_t)((const qd_box *)a - self->boxes),
                          (uint32_t)((const qd_box *)b - self->boxes)};
    if (self->report != NULL && !self->report(self->user, &pair, 1)) {
        self->report = NULL;
    }
}

static void pairs(void *data, qd_pairs_fn *report, void *user) {
    plugin *self = data;
    self->report = report;
    self->user = user;
    quadtree_pairs(&self->tree, &self->tree.root, report_pair, self);
}

static void visit_cells(const node *at, qd_cell_fn *visit, void *user) {
    const qd_cell cell = {at->area, at->depth, at->count, .is_leaf = at->children == NULL};
    if (visit(user, &cell) && at->children != NULL) {
        for (int i = 0; i < 4; i++) {
            visit_cells(&at->children[i], visit, user);
        }
    }
}

static void cells(const void *self, qd_cell_fn *visit, void *user) {
    visit_cells(&((const plugin *)self)->tree.root, visit, user);
}

QD_EXPORT const qd_broad_plugin quadrille_plugin = {
    sizeof(qd_broad_plugin), "my-quadtree", create, destroy, build, pairs, cells};
