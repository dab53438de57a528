#include "io/document/store.h"

#include "core/error.h"
#include "io/file.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static void drop(asset *item) {
    if (atomic_fetch_sub(&item->users, 1) > 1)
        return;
    brume_model_destroy(item->model);
    brume_mesh_destroy(item->mesh);
    brume_mesh_destroy(item->trunk);
    terrain_destroy(item->terrain);
    brume_texture_destroy(item->texture);
    brume_sky_destroy(item->sky);
    brume_cubemap_destroy(item->cubemap);
    for (size_t i = 0; i < item->files.count; i++)
        free(item->files.items[i].path);
    free(item->files.items);
    free(item->key.items);
    free(item);
}

static int compare_assets(const void *left, const void *right) {
    const asset *a = left, *b = right;
    if (a->key.count != b->key.count)
        return a->key.count < b->key.count ? -1 : 1;
    return memcmp(a->key.items, b->key.items, a->key.count);
}

void store_release(asset_store *store) {
    tree_release(store->index);
    for (size_t i = 0; i < store->assets.count; i++)
        drop(store->assets.items[i]);
    free(store->assets.items);
    free(store->files.items);
}

static const input_file *find_file(const asset_store *store, const char *path) {
    for (size_t i = 0; i < store->files.count; i++)
        if (strcmp(store->files.items[i].path, path) == 0)
            return &store->files.items[i];
    return NULL;
}

/* As the file was when this document first met it. */
static file_stamp stamp_of(const asset_store *store, const char *path) {
    const input_file *known = find_file(store, path);
    if (!known && store->trusts_previous)
        known = find_file(store->previous, path);
    return known ? known->stamp : file_stamp_of(path);
}

bool store_uses_file(const asset_store *store, const char *path) {
    const file_stamp file = file_stamp_of(path);
    for (size_t i = 0; i < store->files.count && file.inode != 0; i++)
        if (is_same_file(store->files.items[i].stamp, file))
            return true;
    return false;
}

brume_status store_note_file(asset_store *store, asset *reader, const char *path, brume_error *error) {
    const bool is_new = !find_file(store, path);
    if (is_new && store->options->note_file)
        store->options->note_file(store->options->user, path);
    input_file file = {.stamp = stamp_of(store, path)};
    if (is_new &&
        (!(file.path = arena_adopt(store->memory, strdup(path))) || !LIST_PUSH(&store->files, file)))
        return FAIL_MEMORY(error);
    if (!reader)
        return BRUME_OK;
    if (!LIST_RESERVE(&reader->files, 1) || !(file.path = strdup(path)))
        return FAIL_MEMORY(error);
    reader->files.items[reader->files.count++] = file;
    return BRUME_OK;
}

static brume_status add_to_key(asset *item, const void *bytes, size_t size, brume_error *error) {
    if (size == 0)
        return BRUME_OK;
    if (!LIST_RESERVE(&item->key, size))
        return FAIL_MEMORY(error);
    memcpy(item->key.items + item->key.count, bytes, size);
    item->key.count += size;
    return BRUME_OK;
}

static brume_status add_file(asset_store *store, asset *item, const node *name, brume_error *error) {
    char *path = path_join(name->origin->folder, name->text);
    if (!path)
        return FAIL_MEMORY(error);
    if (stamp_of(store, path).inode == 0) /* a scene written on Windows */
        for (char *slash = path; (slash = strchr(slash, '\\'));)
            *slash = '/';
    const brume_status status = store_note_file(store, item, path, error);
    free(path);
    TRY(status);
    return add_to_key(item, &item->files.items[item->files.count - 1].stamp, sizeof(file_stamp), error);
}

static brume_status follow_recipe(asset_store *store, const asset_recipe *recipe, asset *item,
                                  brume_error *error) {
    item->kind = recipe->kind;
    TRY(add_to_key(item, &recipe->kind, sizeof recipe->kind, error));
    TRY(add_to_key(item, recipe->numbers, recipe->size, error));
    for (size_t i = 0; i < COUNT_OF(recipe->names); i++) {
        const char *name = recipe->names[i] ? recipe->names[i] : "";
        TRY(add_to_key(item, name, strlen(name) + 1, error));
    }
    if (recipe->file && recipe->file->kind == NODE_TEXT)
        return add_file(store, item, recipe->file, error);
    for (size_t i = 0; recipe->file && i < recipe->file->count; i++)
        TRY(add_file(store, item, recipe->file->items[i], error));
    return BRUME_OK;
}

static bool is_current(const asset_store *store, const asset *item) {
    for (size_t i = 0; i < item->files.count; i++)
        if (!is_unchanged(stamp_of(store, item->files.items[i].path), item->files.items[i].stamp))
            return false;
    return true;
}

/* Lists the previous store's asset like `wanted`, or else `wanted` itself. */
static brume_status admit(asset_store *store, asset *wanted, asset **found, brume_error *error) {
    asset *const *earlier = store->previous ? tfind(wanted, &store->previous->index, compare_assets) : NULL;
    *found = earlier && is_current(store, *earlier) ? *earlier : wanted;
    if (!LIST_RESERVE(&store->assets, 1) || !tsearch(*found, &store->index, compare_assets))
        return FAIL_MEMORY(error);
    store->assets.items[store->assets.count++] = *found;
    atomic_fetch_add(&(*found)->users, 1);
    for (size_t i = 0; i < (*found)->files.count; i++)
        TRY(store_note_file(store, NULL, (*found)->files.items[i].path, error));
    return BRUME_OK;
}

brume_status store_request(asset_store *store, const asset_recipe *recipe, asset **found,
                           brume_error *error) {
    asset *wanted = calloc(1, sizeof *wanted);
    if (!wanted)
        return FAIL_MEMORY(error);
    atomic_init(&wanted->users, 1);
    brume_status status = follow_recipe(store, recipe, wanted, error);
    asset *const *known = status == BRUME_OK ? tfind(wanted, &store->index, compare_assets) : NULL;
    if (known)
        *found = *known;
    else if (status == BRUME_OK)
        status = admit(store, wanted, found, error);
    drop(wanted);
    return status;
}
