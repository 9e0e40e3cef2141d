#include "model/saver.h"

#include "io/folder.h"
#include "io/messages.h"

#include <texel/error.h>

namespace texelview {

using namespace texel;

Saver::Saver(Workspace& workspace) : workspace_(workspace) {
    thread_.setMaxThreadCount(1);
}

Saver::~Saver() {
    thread_.waitForDone();
}

void Saver::saveResult(const Document& document, const QString& path, const ProcessSettings& settings) {
    save(path, [path, settings, file = document.image().file,
                recipe = document.steps().recipe()](const Engine& engine) {
        io::checkWritable(path, resultSize(file.info.size, recipe.steps), settings.write);
        const RunOptions options{recipe.light, outputDepth(path, file.image.format().depth, settings.depth)};
        io::writeImage(path, engine.process(file.image, recipe.steps, options), file.metadata,
                       settings.write);
    });
}

void Saver::save(const QString& path, std::function<void(const Engine&)> work) {
    for (const Document* document : workspace_.images().all()) {
        if (io::isSameFile(path, document->path())) {
            emit finished(
                path,
                tr("%1 is open, and an open image is never written to. Choose another name.").arg(path));
            return;
        }
    }
    ++pending_;
    thread_.start(
        [this, path, work = std::move(work), engine = workspace_.engines().engine().value_or(Engine::cpu())] {
            QString failure;
            try {
                try {
                    work(engine);
                } catch (const DeviceError&) {
                    work(Engine::cpu());
                }
            } catch (const std::exception&) {
                failure = io::messageOf(std::current_exception());
            }
            QMetaObject::invokeMethod(
                this,
                [this, path, failure] {
                    --pending_;
                    emit finished(path, failure);
                },
                Qt::QueuedConnection);
        });
    emit started();
}

} // namespace texelview
