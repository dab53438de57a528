/* What depends on the size of the whole model. */
#pragma once

#include "io/model/draft.h"

/* Chooses the radius of points and lines, and dims lamps that would burn the model out. */
void proportions_fit(draft *work);
