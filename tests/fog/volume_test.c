#include "fog/settings.h"
#include "reference.h"

#include <criterion/criterion.h>

#define KEY(name) BRUME_FOG_KEY_BIT(BRUME_FOG_KEY_##name)

static brume_fog blend(brume_view view, const brume_volume *volumes, size_t count) {
    view.volumes = volumes;
    view.volume_count = count;
    brume_fog fog;
    cr_assert_eq(fog_settings_resolve(&view, &fog, NULL), BRUME_OK);
    return fog;
}

static brume_view misty_view(void) {
    brume_view view = brume_view_defaults();
    view.fog.height.enabled = true;
    view.fog.height.max = 0.5F;
    return view;
}

static brume_volume mist_up_to(float max) {
    brume_volume volume = brume_volume_defaults();
    volume.fog.height.enabled = true;
    volume.fog.height.max = max;
    volume.keys = KEY(HEIGHT_MAX);
    return volume;
}

Test(fog_volume, it_fades_over_its_blend_distance_and_does_not_pop_in) {
    brume_volume volume = mist_up_to(10.5F);
    volume.blend_distance = 4;
    volume.center[0] = 100;
    brume_view view = misty_view();
    const double cases[][2] = {{100.4, 10.5}, {102.5, 8}, {104.5, 0.5}, {0, 0.5}};
    for (int i = 0; i < 8; i++) {
        volume.shape = i / 4 ? BRUME_VOLUME_SPHERE : BRUME_VOLUME_BOX;
        view.camera.position[0] = cases[i % 4][0];
        cr_assert_float_eq(blend(view, &volume, 1).height.max, cases[i % 4][1], 1e-6);
    }
}

Test(fog_volume, with_no_blend_distance_its_edge_is_hard_and_inside) {
    brume_volume volume = mist_up_to(3);
    volume.shape = BRUME_VOLUME_BOX;
    volume.center[1] = 0.5;
    cr_assert_eq(blend(misty_view(), &volume, 1).height.max, 3);
    volume.center[1] = 0.501;
    cr_assert_eq(blend(misty_view(), &volume, 1).height.max, 0.5);
}

Test(fog_volume, higher_priority_wins_and_then_the_later_one) {
    brume_volume volumes[] = {mist_up_to(1), mist_up_to(2), mist_up_to(3)};
    volumes[0].priority = volumes[1].priority = 5;
    volumes[1].weight = 0.25;
    cr_assert_eq(blend(misty_view(), volumes, 3).height.max, 1.25);
}

Test(fog_volume, only_named_keys_move_and_choices_switch_at_once) {
    brume_volume volume = mist_up_to(2);
    volume.weight = 0.01;
    volume.fog.height.min = -7;
    volume.fog.order = BRUME_FOG_ORDER_DISTANCE_FIRST;
    volume.keys |= KEY(ORDER);
    const brume_fog fog = blend(misty_view(), &volume, 1);
    cr_assert(fog.height.min == 0 && fog.height.opacity == 1 && !fog.distance.enabled);
    cr_assert_eq(fog.order, BRUME_FOG_ORDER_DISTANCE_FIRST);
}

Test(fog_volume, a_part_that_the_view_lacks_fades_in) {
    brume_volume volumes[] = {mist_up_to(2), mist_up_to(2)};
    volumes[0].weight = 0.25;
    const brume_fog fog = blend(brume_view_defaults(), volumes, 1);
    cr_assert(fog.height.enabled && fog.height.opacity == 0.25);

    volumes[0].weight = 1;
    volumes[0].fog.height.opacity = 0.5F;
    volumes[0].keys |= KEY(HEIGHT_OPACITY);
    cr_assert_eq(blend(brume_view_defaults(), volumes, 2).height.opacity, 0.5);
}

Test(fog_volume, colours_mix_as_written_and_cross_fade_with_the_sky) {
    brume_view view = misty_view();
    view.fog.distance.enabled = true;
    brume_volume volume = mist_up_to(1);
    volume.weight = 0.5;
    volume.fog.height.color[0] = 0;
    volume.fog.distance = (brume_distance_fog){.enabled = true, .color = {0.1F, 0.2F, 0.3F}};
    volume.keys = KEY(HEIGHT_COLOR) | KEY(DISTANCE_COLOR);
    const brume_fog fog = blend(view, &volume, 1);
    cr_assert_float_eq(fog.height.color[0], reference_linear(127.5), 1e-7);
    cr_assert_eq(fog.distance.sky_share, 0.5);
    expect_color(dvec3_from_floats(fog.distance.color), (dvec3){0.1, 0.2, 0.3}, 1e-7);
}
