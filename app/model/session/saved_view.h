#pragma once

#include "io/recipes/json.h"
#include "model/view/view_state.h"

namespace texelview {

// The "view" of a saved comparison. Its paths are relative to `folder`.

ViewState viewIn(const io::Json& json, const Path& folder);
/// What version 1 cannot say is only there if it is used.
io::JsonFields viewFields(const ViewState& view, const Path& folder);
bool fitsVersion1(const ViewState& view);

} // namespace texelview
