#pragma once

#include "model/document/kernel_watcher.h"
#include "model/document/looks.h"
#include "model/view/axis_profile.h"
#include "model/view/stack_probe.h"
#include "model/view/stage.h"

namespace texelview {

/// The window's models, each built on those before it. Only what puts a window together takes all of them.
struct Workspace {
    explicit Workspace(BackendChoice choice, const CudaSource& cuda = {});

    EngineHost engines;
    Notifier notifier{engines};
    ImageSet images;
    KernelWatcher kernels{images, notifier};
    ViewModel viewModel{images};
    Looks looks{images, viewModel};
    Comparison comparison{images, viewModel, engines, notifier};
    Scoreboard scoreboard{images, viewModel, comparison, engines, notifier};
    Stage stage{images, viewModel, comparison, scoreboard, engines};
    StackProbe stackProbe{images, viewModel, comparison, stage};
    AxisProfile axisProfile{images, viewModel, stage};
};

} // namespace texelview
