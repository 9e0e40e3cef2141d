#include "model/view/workspace.h"

namespace texelview {

Workspace::Workspace(BackendChoice choice, const CudaSource& cuda) : engines(choice, cuda) {
    images.setEngine(engines.engine());
    QObject::connect(&engines, &EngineHost::changed, &images, [this] { images.setEngine(engines.engine()); });
    QObject::connect(&images, &ImageSet::failed, &notifier, &Notifier::handle);
    QObject::connect(&images, &ImageSet::failureIsPast, &notifier, &Notifier::withdraw);
}

} // namespace texelview
