#include "model/view/workspace.h"

namespace texelview {

Workspace::Workspace(BackendChoice choice, const CudaSource& cuda) : engines(choice, cuda) {
    images.setEngine(engines.engine());
    QObject::connect(&engines, &EngineHost::changed, &images, [this] { images.setEngine(engines.engine()); });
    QObject::connect(&images, &ImageSet::failed, &notifier, &Notifier::handle);
    QObject::connect(&images, &ImageSet::failed, &kernels, &KernelWatcher::offerConsent);
    QObject::connect(&images, &ImageSet::failureIsPast, &notifier, &Notifier::withdraw);
    QObject::connect(&stage.arrangements(), &Arrangements::failed, &notifier, &Notifier::handle);
    const auto followCursor = [this] {
        const std::vector<ImageVersion> shown = stage.sidesShown();
        const bool isOnPane = viewModel.cursor() && viewModel.paneUnderCursor() < std::ssize(shown);
        comparison.setUnderCursor(isOnPane ? shown[viewModel.paneUnderCursor()] : ImageVersion{});
    };
    connectAll(&comparison, followCursor, viewModel, &ViewModel::cursorMoved, &ViewModel::modeChanged);
    QObject::connect(&images, &ImageSet::currentChanged, &comparison, followCursor);
}

} // namespace texelview
