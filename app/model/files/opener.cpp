#include "model/files/opener.h"
#include "core/view/looks.h"

#include "base/messages.h"
#include "core/sources/pasted.h"
#include "core/view/display_range.h"
#include "io/qt_image.h"
#include "io/support/failure.h"

namespace texelview {
Opener::Opener(ImageSet& images, ViewModel& viewModel, EngineHost& engines, Notifier& notifier)
    : images_(images), viewModel_(viewModel), engines_(engines), notifier_(notifier) {
    include({&commands_, &browsing_, &changingParts_});
    connect(this, &Activity::ended, this, &Opener::changed);
    for (const JobQueue* job : std::initializer_list<JobQueue*>{&commands_, &browsing_, &changingParts_})
        connect(job, &JobQueue::failed, &notifier, &Notifier::handle);
}

void Opener::read(const std::vector<ImageRequest>& requests, const Receiver& receiver,
                  Unreadable unreadable) {
    commands_.add(reading(requests, receiver, unreadable));
    announceStart();
}

void Opener::browse(const std::vector<ImageRequest>& requests, const Receiver& receiver) {
    browsing_.start(reading(requests, receiver, Unreadable::Show));
    announceStart();
}

void Opener::readStepFile(const texel::Step& step, const std::function<void(const texel::Step&)>& receiver) {
    commands_.add([=](const JobContext& context) {
        texel::Step loaded = step;
        io::loadStepFile(loaded);
        context.deliver([=] { receiver(loaded); });
    });
    announceStart();
}

void Opener::paste(const QByteArray& contents) {
    commands_.add([=, this](const JobContext& context) {
        const io::ImageFile file = io::namingFile(
            tr("Pasted image"), [&] { return io::readImageFrom(contents, {.stop = context.stop}); });
        context.deliver([this, image = pastedFrame(file)] {
            images_.add(image, {});
            warnAbout(image);
        });
    });
    announceStart();
}

void Opener::applyRecipe(const Path& path) {
    const QPointer<Document> chosen = images_.current();
    commands_.add([this, path, chosen, awaitsImage = !chosen](const JobContext& context) {
        context.deliver([=, this, recipe = io::readRecipe(path)] {
            if (Document* target = awaitsImage ? images_.current() : chosen.data())
                target->steps().set(recipe);
        });
    });
    announceStart();
}

void Opener::announceStart() {
    emit progressed(0);
    emit changed();
}

JobQueue::Work Opener::reading(const std::vector<ImageRequest>& requests, const Receiver& receiver,
                               Unreadable unreadable) {
    return [this, requests, receiver, unreadable, salvages = salvages_,
            engine = engines_.engine().value_or(texel::Engine::cpu())](const JobContext& context) {
        const auto report = [&](double fraction) {
            context.deliver(std::bind_front(&Opener::progressed, this, fraction));
        };
        QStringList failures;
        const std::vector<Opened> images = readAll(requests, unreadable,
                                                   {.salvage = salvages,
                                                    .stop = context.stop,
                                                    .progress = report,
                                                    .engine = engine,
                                                    .keepsNeighbours = true},
                                                   failures);
        context.deliver([this, receiver, images, failures] {
            receiver(images);
            for (const Opened& each : images)
                warnAbout(each.image);
            if (!failures.isEmpty())
                notifier_.post(failures.join("; "), Severity::Error);
        });
    };
}

void Opener::place(const std::vector<Opened>& images, bool keepOthers) {
    if (!keepOthers && images_.count() > 0) {
        images_.clear();
        remarks_.clear();
        ViewState view = viewModel_.state();
        view.zoom.reset();
        view.clearMarks();
        view.matching = {};
        view.figure.insets.clear();
        view.figure.referenceLabel.clear();
        view.stack = StackView::Frame;
        view.tilesAlong = 0;
        viewModel_.setState(view);
    }
    if (images_.count() == 0)
        engines_.retryCuda();
    for (const Opened& each : images)
        images_.add(each.image, each.recipe, each.overlay).setLabel(each.label);

    viewModel_.forgetModeIfAlone();
}

void Opener::glimpse(const ImageRequest& request) {
    glimpsing_.start([this, request, look = viewModel_.look()](const JobContext& context) {
        constexpr std::int64_t leastPixels = 20'000'000;
        // A pipe keeps its reader waiting.
        if (!std::filesystem::is_regular_file(request.path.native()))
            return;
        const io::ReadOptions options{.frame = request.part.frame, .stop = context.stop, .shrink = 8};
        const auto source = std::make_shared<FileSource>(request.path);
        if (const io::FileInfo info = source->describe(options);
            info.format != "jpeg" || info.size.pixels() * 64 < leastPixels)
            return;
        const texel::Surface small = source->read(options).on(texel::Engine::cpu());
        context.deliver([this, picture = io::toQImage(partPicture(texel::Engine::cpu(), small,
                                                                  texel::Rect::of(small.size()), {}, look))] {
            emit glimpsed(picture);
        });
    });
}

void Opener::open(const std::vector<ImageRequest>& requests, bool keepOthers, Unreadable unreadable) {
    if (salvages_ && !keepOthers && requests.size() == 1)
        glimpse(requests[0]);
    read(
        requests,
        [this, keepOthers](const std::vector<Opened>& images) {
            glimpsing_.cancel();
            if (images.empty())
                return;
            place(images, keepOthers);
            emit opened();
        },
        unreadable);
}

void Opener::restore(const SavedComparison& saved) {
    read(
        saved.images,
        [this, saved](const std::vector<Opened>& images) {
            if (images.empty())
                return;
            place(images, false);
            ImageSet& set = images_;
            for (int i = 0; i < set.count(); ++i) {
                for (const int side : {0, 1})
                    if (saved.sides[side].image == images[i].request)
                        set.setSide(side, {&set.at(i), saved.sides[side].isResult});
                const ValueSettings look = images[i].look.value_or(usualLookOf(images[i].image));
                set.at(i).setLook(images[i].originalLook.value_or(look), false);
                set.at(i).setLook(look);
                if (saved.current == images[i].request)
                    set.setCurrent(&set.at(i));
            }
            viewModel_.chooseMode(saved.view.mode);
            viewModel_.setState(saved.view);
            emit opened();
        },
        salvages_ ? Unreadable::Restore : Unreadable::Report);
    commands_.add([this, parked = saved.parked](const JobContext& context) {
        QStringList failures;
        for (const ImageRequest& image : parked)
            context.deliver([this, path = image.path, recipe = withStepFiles(image.recipe, failures)] {
                images_.park(path, recipe);
                emit stepsParked();
            });
        if (!failures.isEmpty())
            refuse(failures.join("; "));
    });
}

void Opener::cancel() {
    glimpsing_.cancel();
    commands_.cancel();
    browsing_.cancel();
    changingParts_.cancel();
    wantedParts_.clear();
}

void Opener::warnAbout(const Frame& image) {
    const bool isRepeat = image.info.frameCount > 1 && remarks_.value(image.path) == image.info.remarks;
    if (image.info.frameCount > 1)
        remarks_[image.path] = image.info.remarks;
    if (!image.damage.isEmpty())
        notifier_.post(tr("%1 is only partly shown, as %2.").arg(image.path.shown(), image.damage),
                       Severity::Warning);
    else if (image.nonFinitePixels > 0) {
        notifier_.post(tr("%1 has pixels with a NaN or an infinity (%2). They are shown in magenta, "
                          "and count as 0 in steps.")
                           .arg(image.path.isEmpty() ? image.source->name() : image.path.shown(),
                                QString::number(image.nonFinitePixels)),
                       Severity::Warning);
        notifier_.offer(tr("Go to the first"),
                        [this, source = image.source] { emit nonFiniteWanted(*source); });
    } else if (!image.info.remarks.isEmpty() && !isRepeat)
        notifier_.post((image.path.isEmpty() ? image.source->name() : image.path.name().shown()) + ": " +
                           image.info.remarks.join(' '),
                       Severity::Information);
}

} // namespace texelview
