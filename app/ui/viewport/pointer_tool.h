#pragma once

#include "ui/viewport/image_view.h"

namespace texelview {

/// Takes one click or one drag on the image for whoever asks, such as a grey to pick or a horizon.
class PointerTool : public QObject {
    Q_OBJECT

public:
    enum class Gesture { Click, Line };
    /// The line is in the pixels of the pane's image.
    using Receiver = std::function<void(const ScenePane& pane, QLineF line)>;

    explicit PointerTool(ImageView& view);

    void start(Gesture gesture, Receiver receiver);
    /// False if it was not in use.
    bool finish();
    void paint(QPainter& painter) const;

signals:
    void finished();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    ImageView& view_;
    Gesture gesture_ = Gesture::Click;
    Receiver receiver_;
    /// In the frame's pixels, while the button is down.
    std::optional<QLineF> drag_;
};

} // namespace texelview
