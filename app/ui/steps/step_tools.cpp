#include "ui/steps/step_tools.h"

#include "core/steps/step_edits.h"

namespace texelview {

using namespace texel;

namespace {

/// The mean of a few pixels, which evens out noise, in the light that the steps work in. Black outside the
/// image.
std::array<double, 3> colorAround(const Engine& engine, const DisplayImage& picture, QPointF point,
                                  Light light) {
    const Size size = picture.surface.size();
    const int x =
        int((point.x() / picture.size.width - picture.part.x()) / picture.part.width() * size.width);
    const int y =
        int((point.y() / picture.size.height - picture.part.y()) / picture.part.height() * size.height);
    const Rect patch = intersection({x - 2, y - 2, 5, 5}, Rect::of(size));
    const Format& format = picture.surface.format();
    if (patch.empty() || format.isData())
        return {};
    const Image pixels = Engine::cpu().process(engine.download(picture.surface, patch), {},
                                               {.depth = Depth::F32, .asRgba = true});
    std::array<double, 3> mean{};
    for (int c = 0; c < 3; ++c) {
        for (int i = 0; i < patch.size().pixels(); ++i)
            mean[c] += pixels.number(i % patch.width, i / patch.width, c) / double(patch.size().pixels());
        if (light == Light::Encoded && !format.storesLight())
            mean[c] = format.space.curve.toEncoded(mean[c], c);
    }
    return mean;
}

} // namespace

StepTools::StepTools(ImageSet& images, ViewModel& viewModel, ImageView& view, NoticeBar& notices)
    : QObject(&view), images_(images), viewModel_(viewModel), notices_(notices),
      crop_(new CropTool(images, viewModel, view)), pointer_(new PointerTool(view)) {
    view.paintTool = [this](QPainter& painter, const Scene& scene) {
        crop_->paint(painter, scene);
        pointer_->paint(painter);
    };

    connect(pointer_, &PointerTool::finished, &notices, &QWidget::hide);
    connect(&images, &ImageSet::currentChanged, pointer_, &PointerTool::finish);
}

void StepTools::crop(std::optional<int> index) {
    finish();
    const io::Recipe& recipe = images_.current()->steps().recipe();
    const Size source = images_.current()->image().info.size;
    crop_->start(index ? Framing(recipe, *index, source) : Framing::last(recipe, source));
}

void StepTools::ask(const QString& instruction, PointerTool::Gesture gesture,
                    const PointerTool::Receiver& receiver) {
    pointer_->start(gesture, receiver);
    notices_.post(instruction, Severity::Information);
    notices_.offer(tr("Cancel"), [this] { pointer_->finish(); });
    notices_.keep();
}

void StepTools::straighten() {
    pointer_->finish();
    // In another pane, the line would be that of other steps or of another image.
    const bool showsItAlone = !crop_->framing();
    if (showsItAlone)
        viewModel_.beginEditing(0);
    ask(tr("Drag along a line that should be level or upright."), PointerTool::Gesture::Line,
        [this](const ScenePane&, QLineF line) {
            if (crop_->framing())
                return crop_->edit([&](Framing& framing) { framing.level(line); });
            Document& document = *images_.current();
            Framing framing = Framing::last(document.steps().recipe(), document.image().info.size);
            framing.level(line);
            document.steps().set(framing.recipe());
        });
    if (showsItAlone)
        connect(pointer_, &PointerTool::finished, &viewModel_, &ViewModel::endEditing,
                Qt::SingleShotConnection);
}

void StepTools::pickGrey(int index) {
    finish();
    const QPointer<Document> document = images_.current();
    viewModel_.beginEditing(0);
    document->stopBefore(index);
    ask(tr("Click on something that should be grey or white."), PointerTool::Gesture::Click,
        [=, this](const ScenePane& pane, QLineF click) {
            StepStack& stack = document->steps();
            if (index >= std::ssize(stack.steps()) ||
                describe(stack.steps()[index].kind).tool != ImageTool::GreyPoint)
                return;
            if (const auto gains = gainsToGrey(
                    colorAround(*document->engine(), pane.content.picture, click.p1(), stack.recipe().light)))
                return stack.replace(index, makeStep(stack.steps()[index].kind, *gains));
            notices_.post(tr("That spot lacks red, green or blue, so it cannot become grey."),
                          Severity::Warning);
            notices_.offer(tr("Pick another"), [=, this] {
                if (document == images_.current())
                    pickGrey(index);
            });
        });
    const auto showResult = [this, document] {
        viewModel_.endEditing();
        if (document)
            document->stopBefore({});
    };
    connect(pointer_, &PointerTool::finished, this, showResult, Qt::SingleShotConnection);
}

void StepTools::finish() {
    pointer_->finish();
    crop_->finish();
}

void StepTools::cancel() {
    if (!pointer_->finish())
        crop_->cancel();
}

} // namespace texelview
