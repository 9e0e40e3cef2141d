#pragma once

#include "model/view/stage.h"

namespace texelview {

/// The window's models, each built on those before it. Only what puts a window together takes all of them.
struct Workspace {
    explicit Workspace(BackendChoice choice, const CudaSource& cuda = {});

    EngineHost engines;
    Notifier notifier{engines};
    ImageSet images;
    ViewModel viewModel{images};
    Comparison comparison{images, viewModel, engines, notifier};
    Scoreboard scoreboard{images, viewModel, comparison, engines, notifier};
    Stage stage{images, viewModel, comparison, scoreboard, engines};
};

} // namespace texelview
