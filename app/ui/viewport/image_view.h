#pragma once

#include "model/document/looks.h"
#include "model/view/stage.h"
#include "ui/viewport/presenter.h"

namespace texelview {

/// The image area: it keeps a finished frame of the workspace on screen, by the best path that works.
class ImageView : public QWidget, public PresenterClient {
    Q_OBJECT

public:
    ImageView(Stage& stage, ViewModel& viewModel, EngineHost& engines, Notifier& notifier,
              DisplayPath wanted);
    ~ImageView() override;

    /// As it is laid out now, which may be ahead of the frame on screen.
    Scene scene() const;
    const RenderedFrame& frame() const override { return frame_; }
    /// In the frame on screen.
    std::vector<Looks::RangeShown> rangesShown() const;
    /// A point of this widget in the frame's pixels.
    QPointF toFrame(QPointF point) const { return point * scale(); }
    /// The frame's pixels to one of the desktop's.
    double scale() const { return fixedScale_.value_or(devicePixelRatio()); }
    texel::Size framePixels() const;
    /// The workspace's, fitted to this screen.
    texel::Look look() const;
    /// Now, instead of after the events that wait.
    void requestFrame() { request(false); }
    /// On this thread, where a GPU makes that quick, so that no painting of the panels comes first.
    void drawAtOnce() { request(true); }
    /// Holds frames at exactly this size, which at a fractional scale no widget size may give.
    /// With a scale, they are for another screen than this one.
    void fixFrameSize(texel::Size size, std::optional<double> ownScale = {});

    /// Runs until the frame on screen is that of the workspace as it stands.
    const Activity& work() const { return work_; }
    /// Interop, OpenGl or Raster.
    DisplayPath path() const;
    QString pathName() const;
    /// Why a faster path is not in use.
    const QString& pathRemark() const { return pathRemark_; }
    /// What is on screen, less the crosshair.
    QImage capture();
    /// The part of that which holds the images and their labels.
    QRect contentBox() const;

    /// Drawn over the images and under their labels, in the frame's pixels.
    std::function<void(QPainter&, const Scene&)> paintTool;
    void repaintAnnotations() { presenter_->widget().update(); }

signals:
    void frameShown();

protected:
    void resizeEvent(QResizeEvent* event) override;
    bool event(QEvent* event) override;

private:
    void paintOver(QPainter& painter) const override;
    void interopFailed(const QString& reason) override;
    void openGlFailed(const QString& reason) override;

    void usePresenter(std::unique_ptr<Presenter> presenter);
    void scheduleFrame();
    void request(bool isUrgent);

    Stage& stage_;
    ViewModel& viewModel_;
    Notifier& notifier_;
    DisplayPath wanted_;
    DisplayPath best_;
    QString pathRemark_;
    std::optional<texel::Size> fixedSize_;
    std::optional<double> fixedScale_;
    bool isCapturing_ = false;
    bool showsFocus_ = false;
    RenderedFrame frame_;
    std::unique_ptr<Presenter> presenter_;
    /// Many changes in one turn of the event loop make one frame.
    Delay nextFrame_{0, [this] { requestFrame(); }};
    FrameRenderer renderer_{stage_.framesAhead()};
    Activity work_;
};

} // namespace texelview
