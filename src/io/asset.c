#include "io/asset.h"

#include <string.h>

const qd_asset *qd_asset_find(const char *name) {
    for (const qd_asset *asset = qd_assets; asset->name != NULL; asset++) {
        if (strcmp(asset->name, name) == 0) {
            return asset;
        }
    }
    return NULL;
}
