#pragma once

#include "model/files/export_preview.h"
#include "model/view/workspace.h"

#include <QWidget>

class QLabel;

namespace texelview {

class ImageView;

/// One encoding beside what went into it, with its bytes and metrics; or several in a grid.
class EncodingView : public QWidget {
    Q_OBJECT

public:
    EncodingView(const texel::Engine& engine, const Frame& image, const texel::ColorSpace& display);
    ~EncodingView() override;

    struct Result {
        /// Empty unless it is that of the last request.
        std::optional<ExportPreview::Outcome> outcome;
        QString failure;
    };

    void request(const std::vector<ExportPreview::Request>& requests);
    /// One for each of the last requests.
    const std::vector<Result>& results() const { return results_; }
    const std::optional<ExportPreview::Outcome>& outcome() const { return results_[0].outcome; }
    /// Makes that one the B of a wipe, a flicker and a difference.
    void choose(int index);

signals:
    void changed();

private:
    QLayout* makeControls();
    void showPictures();
    void showFigures();

    Workspace workspace_;
    ExportPreview preview_;
    std::int64_t sourceBytes_;
    std::vector<Result> results_{1};
    /// The latest for each request, which stays on screen until the next.
    std::vector<std::optional<ExportPreview::Outcome>> shown_{1};
    int chosen_ = 0;
    ImageView* view_;
    QLabel* size_;
    QLabel* figures_;
    QLabel* remarks_;
};

} // namespace texelview
