#include "ui/viewport/image_view.h"

#include "ui/viewport/annotations.h"

#include <QEvent>
#include <QFocusEvent>
#include <QPainter>

#include <cmath>

namespace texelview {

using namespace texel;

ImageView::ImageView(Stage& stage, ViewModel& viewModel, EngineHost& engines, Notifier& notifier,
                     DisplayPath wanted)
    : stage_(stage), viewModel_(viewModel), notifier_(notifier), wanted_(wanted),
      best_(wanted != DisplayPath::Auto ? wanted
            : engines.mayUseCuda()      ? DisplayPath::Interop
                                        : DisplayPath::Raster) {
    setObjectName("imageView");
    setAccessibleName(tr("Image area"));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(160, 120);

    // Chosen before the window shows: adding OpenGL to a visible window makes Qt rebuild it.
    std::unique_ptr<Presenter> presenter =
        best_ == DisplayPath::Raster ? nullptr : makeOpenGlPresenter(*this);
    if (!presenter && best_ != DisplayPath::Raster)
        openGlFailed(tr("there is no OpenGL"));
    usePresenter(presenter ? std::move(presenter) : makeRasterPresenter(*this));

    work_.include({&stage, &nextFrame_, &renderer_});
    connect(&stage, &Stage::changed, this, &ImageView::scheduleFrame);
    connect(&viewModel, &ViewModel::cursorMoved, this, &ImageView::repaintAnnotations);
    connect(&renderer_, &FrameRenderer::failed, &notifier, &Notifier::handle);
    connect(&renderer_, &FrameRenderer::ready, this, [this](const RenderedFrame& frame) {
        frame_ = frame;
        presenter_->frameChanged();

        emit frameShown();
    });
}

ImageView::~ImageView() = default;

void ImageView::usePresenter(std::unique_ptr<Presenter> presenter) {
    presenter_ = std::move(presenter);
    QWidget& widget = presenter_->widget();
    widget.setParent(this);
    widget.setAttribute(Qt::WA_TransparentForMouseEvents);
    widget.setGeometry(rect());
    widget.show();
}

Size ImageView::framePixels() const {
    const QSize pixels = (size() * scale()).expandedTo({1, 1});
    return fixedSize_.value_or(Size{pixels.width(), pixels.height()});
}

void ImageView::fixFrameSize(Size size, std::optional<double> ownScale) {
    fixedScale_ = ownScale;
    fixedSize_ = size;
    setFixedSize(int(std::ceil(size.width / scale())), int(std::ceil(size.height / scale())));
    scheduleFrame();
}

std::vector<Looks::RangeShown> ImageView::rangesShown() const {
    std::vector<Looks::RangeShown> ranges;
    const std::vector<ImageVersion> sides = stage_.sidesShown();
    for (std::size_t i = 0; i < std::min(sides.size(), frame_.scene.panes.size()); ++i) {
        const PaneContent& content = frame_.scene.panes[i].content;
        if (const auto& range = content.values.look.range)
            ranges.push_back({sides[i].document, sides[i].isResult, 0, *range});
        for (const Stratum& stratum : content.strata)
            if (const auto& range = stratum.values.look.range; range && !stratum.overlay)
                ranges.push_back({sides[i].document, sides[i].isResult, stratum.values.group, *range});
    }
    return ranges;
}

Scene ImageView::scene() const {
    return layOut(framePixels(), viewModel_.state(), stage_.contents());
}

void ImageView::scheduleFrame() {
    nextFrame_.start();
}

Look ImageView::look() const {
    Look look = viewModel_.look();
    look.checkerSize = int(std::lround(look.checkerSize * scale()));
    return look;
}

void ImageView::request(bool isUrgent) {
    stage_.setTextScale(scale());
    if (const std::optional<Scene> scene = stage_.scene(framePixels())) {
        stage_.limitPreviewsTo(*scene);
        renderer_.request(*stage_.engine(), *scene, look(), best_ == DisplayPath::Interop, isUrgent);
    }
}

DisplayPath ImageView::path() const {
    return best_ == DisplayPath::Interop && !frame_.surface ? DisplayPath::OpenGl : best_;
}

QString ImageView::pathName() const {
    if (path() == DisplayPath::Interop)
        return tr("CUDA/OpenGL interop");
    if (frame_.engine && frame_.engine->capabilities().hasOwnMemory)
        return tr("Copy through the host");
    return path() == DisplayPath::OpenGl ? tr("OpenGL display") : tr("Software display");
}

QImage ImageView::capture() {
    isCapturing_ = true;
    QImage image = presenter_->capture().copy(0, 0, framePixels().width, framePixels().height);
    isCapturing_ = false;
    repaintAnnotations();
    image.setDevicePixelRatio(1);
    return image;
}

QRect ImageView::contentBox() const {
    QImage nothing(1, 1, QImage::Format_RGB32);
    QPainter painter(&nothing);
    return paintAnnotations(painter, frame_, {.scale = scale()});
}

void ImageView::paintOver(QPainter& painter) const {
    if (paintTool && !isCapturing_) {
        painter.save();
        paintTool(painter, frame_.scene);
        painter.restore();
    }
    paintAnnotations(painter, frame_,
                     {.scale = scale(), .cursor = isCapturing_ ? std::nullopt : viewModel_.cursor()});
    if (showsFocus_ && !isCapturing_) {
        painter.setPen(QPen(palette().link(), 4 * scale()));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(0, 0, framePixels().width, framePixels().height);
    }
}

void ImageView::interopFailed(const QString& reason) {
    if (best_ != DisplayPath::Interop)
        return;
    best_ = DisplayPath::OpenGl;
    pathRemark_ = reason;
    scheduleFrame();
    QTimer::singleShot(0, this, [this] {
        notifier_.post(tr("Frames now go through the host, as interop failed: %1").arg(pathRemark_),
                       wanted_ == DisplayPath::Interop ? Severity::Error : Severity::Information);
    });
}

void ImageView::openGlFailed(const QString& reason) {
    if (best_ == DisplayPath::Raster)
        return;
    best_ = DisplayPath::Raster;
    pathRemark_ = reason;
    QTimer::singleShot(0, this, [this] {
        usePresenter(makeRasterPresenter(*this));
        scheduleFrame();
        notifier_.post(tr("Drawing without OpenGL: %1").arg(pathRemark_),
                       wanted_ == DisplayPath::Interop ? Severity::Error : Severity::Information);
    });
}

void ImageView::resizeEvent(QResizeEvent*) {
    presenter_->widget().setGeometry(rect());
    scheduleFrame();
}

bool ImageView::event(QEvent* event) {
    // Only when Tab brings the focus: a frame that was always there would colour how the image is seen.
    if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut) {
        const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
        showsFocus_ = event->type() == QEvent::FocusIn &&
                      (reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason);
        repaintAnnotations();
    }
    if (event->type() == QEvent::ScreenChangeInternal)
        scheduleFrame();
#if QT_VERSION >= QT_VERSION_CHECK(6, 6, 0)
    if (event->type() == QEvent::DevicePixelRatioChange)
        scheduleFrame();
#endif
    return QWidget::event(event);
}

} // namespace texelview
