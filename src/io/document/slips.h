/* Warnings of what a scene file may say, but seldom means. */
#pragma once

#include "io/document/settings.h"

#include <brume/document.h>

/* Returns the set of those that it finds, and keeps quiet about those in `told`. `view` has its sky. */
unsigned warn_of_slips(const scene_settings *settings, const brume_view *view, unsigned told,
                       const brume_document_options *options);
