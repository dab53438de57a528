/* libbrume-io: scene files, models and images on disk. The conventions of <brume/brume.h> hold here too. */
#ifndef BRUME_IO_H
#define BRUME_IO_H

#include "brume.h"
#include "document.h"
#include "image_file.h"
#include "model.h"
#include "photo.h"
#include "poses.h"

#endif
