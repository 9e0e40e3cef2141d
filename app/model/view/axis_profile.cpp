#include "model/view/axis_profile.h"

#include "core/panes/slice_reader.h"
#include "core/stacks/projection.h"

#include <texel/error.h>

namespace texelview {

using namespace texel;

namespace {

QString axesLeftOf(const Subject& subject) {
    try {
        const io::FileInfo info = infoAfterProjections(subject.frame.info, subject.recipe);
        return isStack(info) ? stackAxesOf(info) : QString();
    } catch (const Error&) {
        return {};
    }
}

AxisProfile::Curve curveOf(SliceReader& reader, char axis, QPointF place, const std::stop_token& stop) {
    AxisProfile::Curve curve{};
    for (const Slice& slice : reader.slicesAlong(axis)) {
        if (stop.stop_requested())
            throw Cancelled();
        const auto [engine, surface] = reader.pixelsOf(slice);
        const Image pixel = engine.download(
            surface, {int(place.x() * surface.size().width), int(place.y() * surface.size().height), 1, 1});
        curve.format = pixel.format();
        curve.values.push_back(PixelValue::at(pixel, 0, 0));
    }
    return curve;
}

} // namespace

bool AxisProfile::Question::isSameAs(const Question& other) const {
    const auto atStart = [this](std::pair<int, Subject> each) {
        Frame& frame = each.second.frame;
        frame.part.frame = io::frameAt(frame.info.axes, frame.part.frame, axis, 0);
        return each;
    };
    return place == other.place && axis == other.axis &&
           std::ranges::equal(subjects, other.subjects, {}, atStart, atStart);
}

AxisProfile::AxisProfile(const ImageSet& images, const ViewModel& viewModel, const Stage& stage)
    : images_(images), viewModel_(viewModel), stage_(stage) {
    include({&job_});
    connect(&stage, &Stage::changed, this, &AxisProfile::update);
    connect(&job_, &Activity::ended, this, &AxisProfile::update);
}

QString AxisProfile::axes() const {
    for (const ImageVersion& image :
         {ImageVersion{images_.currentPicture()}, images_.side(0), images_.side(1)})
        if (const QString letters = image.document ? axesLeftOf(image.subjectOn({})) : QString();
            !letters.isEmpty())
            return letters;
    return {};
}

char AxisProfile::axis() const {
    const QString letters = axes();
    return letters.isEmpty() ? '\0' : letters.contains(chosen_) ? chosen_ : letters[0].toLatin1();
}

void AxisProfile::setAxis(char letter) {
    chosen_ = letter;
    update();
}

void AxisProfile::update() {
    Question question;
    const std::optional<Point>& pixel = viewModel_.state().plotted;
    const std::vector<ImageVersion> shown =
        pixel && stage_.engine() ? stage_.sidesShown() : std::vector<ImageVersion>();
    if (!shown.empty() && shown[0].picture() && Rect::of(shown[0].picture().size).contains(*pixel)) {
        question = {{},
                    {(pixel->x + 0.5) / shown[0].picture().size.width,
                     (pixel->y + 0.5) / shown[0].picture().size.height},
                    axis()};
        for (int side = 0; side < std::min<int>(2, int(shown.size())); ++side)
            if (const Subject subject = stage_.showingOf(shown[side]).image;
                axesLeftOf(subject).contains(question.axis) && (side == 0 || !shown[1].showsSameAs(shown[0])))
                question.subjects.emplace_back(side, subject);
    }
    // A frame may be on its way; and a live image would outdate every answer before it came.
    const bool isSamePlace = question.place == asked_.place && question.axis == asked_.axis;
    if (question.isSameAs(asked_) || (!shown.empty() && !shown[0].picture()) ||
        (isSamePlace && job_.isRunning()))
        return;
    asked_ = question;
    if (!isSamePlace || question.subjects.empty()) {
        profile_ = {};
        emit changed();
    }
    if (question.subjects.empty())
        return job_.cancel();
    job_.start([this, question, engine = *stage_.engine()](const JobContext& context) {
        Profile profile;
        for (const auto& [side, subject] : question.subjects) {
            SliceReader reader(engine, subject, context.stop);
            profile.axis =
                profile.curves.empty() ? *io::axisNamed(reader.info().axes, question.axis) : profile.axis;
            profile.curves.emplace_back(curveOf(reader, question.axis, question.place, context.stop)).side =
                side;
        }
        context.deliver([this, profile] {
            profile_ = profile;
            emit changed();
        });
    });
}

} // namespace texelview
