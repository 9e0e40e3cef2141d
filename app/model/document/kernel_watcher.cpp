#include "model/document/kernel_watcher.h"

#include "base/messages.h"
#include "core/steps/step_edits.h"

namespace texelview {

KernelWatcher::KernelWatcher(ImageSet& images, Notifier& notifier) : images_(images), notifier_(notifier) {
    const auto checkSoon = [this] {
        if (later_.isRunning() || !filesInUse().isEmpty())
            soon_.start();
    };
    // A file that is replaced by renaming only shows in its folder.
    connectAll(this, checkSoon, watcher_, &QFileSystemWatcher::fileChanged,
               &QFileSystemWatcher::directoryChanged);
    connectAll(this, checkSoon, images, &ImageSet::listChanged, &ImageSet::stepsChanged);
}

void KernelWatcher::offerConsent(const std::exception_ptr& failure) {
    if (const auto report = failedKernelOf(failure); report && !io::isKernelAllowed(report->step.file()))
        notifier_.offer(tr("Let it run"), [this, file = report->step.file()] { images_.allowKernel(file); });
}

QSet<Path> KernelWatcher::filesInUse() const {
    QSet<Path> files;
    for (const Document* document : images_.all())
        for (const texel::Step& step : document->steps().steps())
            if (io::isUserKernel(step) && !step.file().empty())
                files << step.file();
    return files;
}

void KernelWatcher::check() {
    later_.stop();
    const QSet<Path> files = filesInUse();
    if (files.isEmpty())
        return watch({});
    job_.start([this, files](const JobContext& context) {
        std::vector<Reading> readings;
        for (const Path& path : files) {
            try {
                // A pipe has been read, and would keep its next reader waiting.
                if (io::isKernelAllowed(path) && !is_fifo(path.native()))
                    readings.push_back({io::readKernel(path)});
            } catch (const std::exception&) {
                readings.push_back({{path}, messageOf(std::current_exception())});
            }
        }
        context.deliverAnyway([this, readings] { take(readings); });
    });
}

void KernelWatcher::take(const std::vector<Reading>& readings) {
    Paths files;
    for (const auto& [file, failure] : readings) {
        files << file.path << file.headers;
        if (file.source) {
            if (unreadable_.contains(file.path) && !unreadable_.take(file.path).isValid())
                notifier_.withdraw();
            images_.renewKernel(file);
        } else if (!unreadable_.contains(file.path)) {
            unreadable_[file.path].start();
        } else if (QElapsedTimer& since = unreadable_[file.path]; since.isValid() && since.hasExpired(400)) {
            since.invalidate();
            notifier_.post(tr("%1. Its step has the kernel as it last was.").arg(failure), Severity::Error);
        }
    }
    watch(files);
    later_.restart();
}

void KernelWatcher::watch(const Paths& files) {
    QSet<QString> wanted;
    for (const Path& file : files)
        wanted << file.absolute().stored() << file.absolute().folder().stored();
    const QStringList list = watcher_.files() + watcher_.directories();
    const QSet watched(list.begin(), list.end());
    for (const QString& path : watched - wanted)
        watcher_.removePath(path);
    for (const QString& path : wanted - watched)
        watcher_.addPath(path);
}

} // namespace texelview
