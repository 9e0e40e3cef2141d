#include "model/files/saver.h"
#include "core/stacks/projection.h"

#include "base/messages.h"
#include "io/files/atomic_file.h"
#include "model/files/export_preview.h"

namespace texelview {

using namespace texel;

void Saver::saveResult(const Document& document, const Path& path, ProcessSettings settings,
                       const std::vector<Step>& lastSteps) {
    io::Recipe recipe = document.steps().recipe();
    recipe.steps.insert(recipe.steps.end(), lastSteps.begin(), lastSteps.end());
    settings.write.keepsChannels = settings.write.keepsChannels.value_or(true);
    save(path, [this, path, settings, image = document.image(), recipe,
                engine = engines_.engine().value_or(Engine::cpu())]() mutable {
        io::checkWritable(path, resultSize(image.info.size, recipe.steps), settings.write);
        std::tie(image, recipe) =
            projected(engine, image, recipe, {}, needsIntegers(image.info, path, settings));
        settings.recipe = io::withImagesLike(recipe, image.part);
        io::WriteReport report;
        if (const auto turned = turnedJpegOf(image, path.extension(), settings)) {
            io::writeFile(path, turned->bytes, settings.write.overwrite);
            report = turned->report;
        } else {
            report =
                writeResult(prepareResult(image, path, settings, processorOn(engine, settings.recipe.steps)),
                            path, settings);
        }
        worker_.reply([this, remarks = io::whatIsLeftUnread(image.info, image.part.frame) +
                                       remarksOf(report)] { remarks_ = remarks; });
    });
}

void Saver::save(const Path& path, Work work) {
    if (begin(path))
        run(std::move(work), [this, path](const std::exception_ptr& failure) { end(path, failure); });
}

void Saver::saveWhenSettled(const Path& path, const std::function<Work()>& prepare) {
    if (begin(path))
        awaitSettling(path, prepare, true);
}

void Saver::awaitSettling(const Path& path, const std::function<Work()>& prepare, bool mayRetry) {
    const auto finish = [=, this](const std::exception_ptr& failure) {
        if (failure && mayRetry && engines_.recoverFrom(failure))
            awaitSettling(path, prepare, false);
        else
            end(path, failure);
    };
    after(stage_, [=, this] { run(prepare(), finish); });
}

bool Saver::checkTarget(const Path& path) {
    const Document* open = images_.find(path);
    const bool isEarlierSave =
        open && written_.contains(open->path()) && open != images_.current() && !open->hasActiveSteps();
    try {
        images_.checkNotRead(path, isEarlierSave ? Paths{path} : Paths{});
        return true;
    } catch (const Error& error) {
        emit finished(path, error.what());
        return false;
    }
}

bool Saver::begin(const Path& path) {
    if (!checkTarget(path))
        return false;
    ++pending_;
    setWaiting(true);
    return true;
}

void Saver::run(Work work, const std::function<void(const std::exception_ptr&)>& then) {
    try {
        worker_.run([this, work = std::move(work), then] {
            std::exception_ptr failure;
            try {
                work();
            } catch (const std::exception&) {
                failure = std::current_exception();
            }
            worker_.reply([then, failure = std::exchange(failure, nullptr)] { then(failure); });
        });
    } catch (const std::system_error&) {
        then(std::current_exception());
    }
}

void Saver::end(const Path& path, const std::exception_ptr& failure) {
    --pending_;
    setWaiting(pending_ > 0);
    if (!failure)
        written_ << path;
    emit finished(path, failure ? messageOf(failure) : QString(), std::exchange(remarks_, {}));
}

} // namespace texelview
