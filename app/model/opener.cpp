#include "model/opener.h"

#include "io/messages.h"

#include <QPointer>

#include <atomic>
#include <future>
#include <numeric>

namespace texelview {

Opener::Opener(Workspace& workspace) : workspace_(workspace) {
    connect(&job_, &LatestJob::becameIdle, this, &Opener::changed);
    connect(&job_, &LatestJob::failed, &workspace, &Workspace::handle);
}

void Opener::read(const std::vector<Request>& requests, const Receiver& receiver) {
    job_.start([this, requests, receiver, salvages = salvages_](const LatestJob::Context& context) {
        const int count = int(requests.size());
        std::vector<std::atomic<int>> percents(count);
        const auto load = [&](int i) {
            const auto report = [&, i](double fraction) {
                if (percents[i].exchange(int(fraction * 100)) == int(fraction * 100))
                    return;
                const double total = std::accumulate(percents.begin(), percents.end(), 0.0);
                context.deliver([this, total, count] { emit progressed(total / (100 * count)); });
            };
            return loadImage(requests[i].path,
                             {requests[i].frame, requests[i].layer, salvages, context.stop, report});
        };

        constexpr int atOnce = 4;
        std::vector<std::future<LoadedImage>> reads;
        std::vector<std::pair<int, LoadedImage>> images;
        QStringList failures;
        for (int i = 0; i < count; ++i) {
            while (std::ssize(reads) < std::min(i + atOnce, count))
                reads.push_back(std::async(std::launch::async, load, int(reads.size())));
            try {
                images.emplace_back(i, reads[i].get());
            } catch (const std::exception&) {
                failures << io::messageOf(std::current_exception());
            }
        }
        context.deliver([this, receiver, images, failures] {
            receiver(images);
            for (const auto& [index, image] : images)
                warnAbout(image);
            if (!failures.isEmpty())
                emit workspace_.notice(failures.join("; "), Severity::Error);
        });
    });
    emit progressed(0);
    emit changed();
}

void Opener::open(const std::vector<Request>& requests, bool keepOthers) {
    read(requests, [this, requests, keepOthers](const auto& images) {
        if (images.empty())
            return;
        if (!keepOthers && workspace_.images().count() > 0) {
            workspace_.images().clear();
            ViewState view = workspace_.view();
            view.zoom = std::nullopt;
            view.region.reset();
            view.line.reset();
            view.marker.reset();
            workspace_.setView(view);
        }
        if (workspace_.images().count() == 0)
            workspace_.engines().retryCuda();
        for (const auto& [index, image] : images)
            workspace_.images().add(image, requests[index].recipe);
    });
}

void Opener::open(const QStringList& paths, bool keepOthers) {
    std::vector<Request> requests;
    for (const QString& path : paths)
        requests.push_back({path});
    open(requests, keepOthers);
}

void Opener::reopen(Document& document, int frame, const QString& layer) {
    read({{document.path(), {}, frame, layer}}, [target = QPointer(&document)](const auto& images) {
        if (target && !images.empty())
            target->setImage(images[0].second);
    });
}

void Opener::cancel() {
    job_.cancel();
}

void Opener::warnAbout(const LoadedImage& image) {
    if (!image.file.damage.isEmpty())
        emit workspace_.notice(
            tr("%1 is damaged, and only partly shown: %2").arg(image.path, image.file.damage),
            Severity::Warning);
    else if (image.file.nonFinitePixels > 0)
        emit workspace_.notice(tr("%1 has pixels with a NaN or an infinity (%2). They are shown in magenta, "
                                  "and count as 0 in steps.")
                                   .arg(image.path, QString::number(image.file.nonFinitePixels)),
                               Severity::Warning);
}

} // namespace texelview
