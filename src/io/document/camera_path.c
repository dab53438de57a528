/* Each number follows its own monotone cubic (Fritsch and Butland, 1984). Unlike a Catmull-Rom spline it
 * never overshoots, so a camera that skims the ground stays above it, and one that pauses stands still. */
#include "io/document/camera_path.h"

#include <string.h>

enum {
    CHANNELS = 7 /* position, look_at and fov */
};

static double channel_of(const waypoint *point, int channel) {
    return channel < 3 ? point->position[channel] : channel < 6 ? point->look_at[channel - 3] : point->fov;
}

/* Of the leg that starts at `from`. */
static double leg_time(const waypoint *from) {
    return from[1].time - from[0].time;
}

static double leg_speed(const waypoint *from, int channel) {
    return (channel_of(from + 1, channel) - channel_of(from, channel)) / leg_time(from);
}

static double speed_at(const camera_settings *settings, size_t index, int channel) {
    const waypoint *points = settings->path.items;
    const size_t last = settings->path.count - 1;
    const waypoint *before = &points[index > 0 ? index - 1 : last - 1],
                   *after = &points[index < last ? index : 0];
    if ((index == 0 || index == last) && (settings->ease || !settings->loop))
        return settings->ease ? 0 : leg_speed(index == 0 ? after : before, channel);
    const double in = leg_speed(before, channel), out = leg_speed(after, channel);
    const double in_weight = 2 * leg_time(after) + leg_time(before),
                 out_weight = leg_time(after) + 2 * leg_time(before);
    return in * out > 0 ? (in_weight + out_weight) / (in_weight / in + out_weight / out) : 0;
}

static double interpolate(const camera_settings *settings, size_t leg, double time, int channel) {
    const waypoint *from = &settings->path.items[leg];
    if (leg + 1 == settings->path.count || time <= from->time)
        return channel_of(from, channel);
    const double t = (time - from->time) / leg_time(from), mean = leg_speed(from, channel);
    const double leaving = speed_at(settings, leg, channel) - mean,
                 arriving = speed_at(settings, leg + 1, channel) - mean;
    return channel_of(from, channel) +
           (time - from->time) * (mean + (1 - t) * ((1 - t) * leaving - t * arriving));
}

void follow_path(const camera_settings *settings, double time, brume_camera *camera) {
    const waypoint *points = settings->path.items;
    const size_t last = settings->path.count - 1;
    if (settings->loop && last > 0 && time > points[0].time)
        time = points[0].time + fmod(time - points[0].time, points[last].time - points[0].time);
    size_t leg = 0;
    while (leg < last && points[leg + 1].time <= time)
        leg++;
    double values[CHANNELS];
    for (int channel = 0; channel < CHANNELS; channel++)
        values[channel] = interpolate(settings, leg, time, channel);
    memcpy(camera->position, values, sizeof camera->position);
    memcpy(camera->look_at, values + 3, sizeof camera->look_at);
    camera->fov = values[6];
}
