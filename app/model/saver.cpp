#include "model/saver.h"

#include "io/messages.h"

#include <texel/error.h>

namespace texelview {

using namespace texel;

void Saver::saveResult(const Document& document, const QString& path, const ProcessSettings& settings) {
    save(path, [path, settings, file = document.image().file, recipe = document.steps().recipe(),
                engine = workspace_.engines().engine().value_or(Engine::cpu())] {
        io::checkWritable(path, resultSize(file.info.size, recipe.steps), settings.write);
        const RunOptions options{recipe.light, outputDepth(path, file.image.format().depth, settings.depth)};
        Image result;
        try {
            result = engine.process(file.image, recipe.steps, options);
        } catch (const DeviceError&) {
            result = Engine::cpu().process(file.image, recipe.steps, options);
        }
        io::writeImage(path, result, file.metadata, settings.write);
    });
}

void Saver::save(const QString& path, Work work) {
    if (begin(path))
        run(std::move(work), [this, path](const std::exception_ptr& failure) { end(path, failure); });
}

void Saver::saveWhenSettled(const QString& path, const std::function<Work()>& prepare) {
    if (begin(path))
        awaitSettling(path, prepare, true);
}

void Saver::awaitSettling(const QString& path, const std::function<Work()>& prepare, bool mayRetry) {
    if (workspace_.isBusy())
        return QTimer::singleShot(20, this, [=, this] { awaitSettling(path, prepare, mayRetry); });
    run(prepare(), [=, this](const std::exception_ptr& failure) {
        if (failure && mayRetry && workspace_.engines().recoverFrom(failure))
            awaitSettling(path, prepare, false);
        else
            end(path, failure);
    });
}

bool Saver::checkTarget(const QString& path) {
    const Document* open = workspace_.images().find(path);
    if (!open ||
        (written_.contains(open->path()) && open != workspace_.images().current() && !open->hasActiveSteps()))
        return true;
    emit finished(path,
                  tr("%1 is open, and an open image is never written to. Choose another name.").arg(path));
    return false;
}

bool Saver::begin(const QString& path) {
    if (!checkTarget(path))
        return false;
    ++pending_;
    emit started();
    return true;
}

void Saver::run(Work work, const std::function<void(const std::exception_ptr&)>& then) {
    worker_.run([this, work = std::move(work), then] {
        std::exception_ptr failure;
        try {
            work();
        } catch (const std::exception&) {
            failure = std::current_exception();
        }
        worker_.reply([then, failure = std::exchange(failure, nullptr)] { then(failure); });
    });
}

void Saver::end(const QString& path, const std::exception_ptr& failure) {
    --pending_;
    if (!failure)
        written_ << path;
    emit finished(path, failure ? io::messageOf(failure) : QString());
}

} // namespace texelview
