/* Finding colour or depth among the parts and layers of an EXR. A channel is named "layer.letter", and
 * Blender's layers are "ViewLayer.Combined", "ViewLayer.Depth", "ViewLayer.Normal" and so on. */
#ifdef HAVE_EXR

#include "io/image/exr.h"

#include <stdio.h>
#include <string.h>

typedef struct layer {
    const exr_attr_chlist_t *list;
    const char *name; /* with its last dot, and not terminated */
    size_t length;
} layer;

static layer layer_of(const exr_attr_chlist_t *list, int channel) {
    const char *name = list->entries[channel].name.str, *dot = strrchr(name, '.');
    return (layer){list, name, dot ? (size_t)(dot + 1 - name) : 0};
}

/* The index of the layer's channel with that letter, in either case, or -1. */
static int find_letter(const layer *in, char capital) {
    for (int i = 0; i < in->list->num_channels; i++) {
        const char *name = in->list->entries[i].name.str;
        if (strncmp(name, in->name, in->length) == 0 && (name[in->length] & ~0x20) == capital &&
            name[in->length + 1] == '\0')
            return i;
    }
    return -1;
}

static bool layer_mentions(const layer *in, const char *word) {
    return memmem(in->name, in->length, word, strlen(word)) != NULL;
}

static bool take_rgb(const layer *in, exr_selection *choice) {
    for (choice->count = 0; choice->count < 3; choice->count++)
        if ((choice->channels[choice->count] = find_letter(in, "RGB"[choice->count])) < 0)
            return false;
    return true;
}

static void take_one(int channel, exr_selection *choice) {
    choice->channels[0] = channel;
    choice->count = 1;
}

/* These two say how surely a channel leads to what is wanted, or 0, and fill in the choice. */
static int rate_as_color(const exr_attr_chlist_t *list, int channel, exr_selection *choice) {
    const layer in = layer_of(list, channel);
    int rating = 1;
    if (take_rgb(&in, choice))
        rating = !in.length ? 4 : layer_mentions(&in, "Combined.") || layer_mentions(&in, "Image.") ? 3 : 2;
    else if (!in.length && find_letter(&in, 'Y') == channel && find_letter(&in, 'X') < 0)
        take_one(channel, choice);
    else
        return 0;
    choice->channels[choice->count] = find_letter(&in, 'A');
    choice->count += choice->channels[choice->count] >= 0;
    return rating;
}

static int rate_as_depth(const exr_attr_chlist_t *list, int channel, exr_selection *choice) {
    const layer in = layer_of(list, channel);
    const char *name = list->entries[channel].name.str;
    const bool named_depth = strstr(name, "epth") || strstr(name, "EPTH");
    const bool is_z = find_letter(&in, 'Z') == channel && find_letter(&in, 'X') < 0; /* not a vector's */
    const bool is_alpha = find_letter(&in, 'A') == channel;
    take_one(channel, choice);
    if (is_z && (!in.length || layer_mentions(&in, ".Depth.")))
        return 5;
    if (named_depth && !is_alpha && !strstr(name, "Denoising")) {
        if (!is_z && !take_rgb(&in, choice))
            take_one(channel, choice);
        return 4;
    }
    if (is_z && !layer_mentions(&in, "Mist.")) /* Blender's mist pass is 0..1, and no distance */
        return 3;
    if (list->num_channels == 1 || (list->num_channels == 2 && !is_alpha && find_letter(&in, 'A') >= 0))
        return 2;
    /* Whether these three are equal shows once they are read. */
    return list->num_channels <= 4 && take_rgb(&in, choice);
}

static brume_status fail_no_channels(const exr_attr_chlist_t *list, bool wants_depth, brume_error *error) {
    char names[400] = "";
    for (int i = 0; list && i < list->num_channels; i++) {
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", list->entries[i].name.str);
    }
    return FAIL_INVALID(error, "the EXR has no %s among its channels: %s",
                        wants_depth ? "Z or depth pass" : "R, G and B", names);
}

brume_status exr_select_channels(exr_const_context_t file, bool wants_depth, exr_selection *selection,
                                 brume_error *error) {
    enum {
        MAX_CHANNELS = 2048 /* in all parts: each is compared with its neighbours */
    };
    const exr_attr_chlist_t *list = NULL;
    int parts = 0, best = 0, seen = 0;
    exr_get_count(file, &parts);
    for (int part = 0; part < parts && exr_get_channels(file, part, &list) == EXR_ERR_SUCCESS; part++) {
        seen += list->num_channels;
        if (seen > MAX_CHANNELS)
            return FAIL(error, BRUME_ERROR_LIMIT, "the EXR has more than %d channels", MAX_CHANNELS);
        for (int channel = 0; channel < list->num_channels; channel++) {
            exr_selection choice = {.part = part};
            const int rating = (wants_depth ? rate_as_depth : rate_as_color)(list, channel, &choice);
            if (rating > best) {
                best = rating;
                *selection = choice;
            }
        }
    }
    return best ? BRUME_OK : fail_no_channels(list, wants_depth, error);
}

#endif
