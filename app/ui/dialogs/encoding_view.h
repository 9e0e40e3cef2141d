#pragma once

#include "model/files/export_preview.h"
#include "model/view/workspace.h"

#include <QWidget>

class QLabel;

namespace texelview {

class ImageView;

/// An encoding beside what went into it, with its bytes and metrics.
class EncodingView : public QWidget {
    Q_OBJECT

public:
    EncodingView(const texel::Engine& engine, const Frame& image, const texel::ColorSpace& display);
    ~EncodingView() override;

    void request(const QString& extension, const ProcessSettings& settings);
    /// Empty unless it is that of the last request.
    const std::optional<ExportPreview::Outcome>& outcome() const { return outcome_; }
    /// "AVIF, quality 60"
    QString title() const;

signals:
    void changed();

private:
    QLayout* makeControls();
    void receive(const ExportPreview::Outcome& outcome);
    void showFigures();

    Workspace workspace_;
    ExportPreview preview_;
    std::int64_t sourceBytes_;
    QString extension_;
    std::optional<ExportPreview::Outcome> outcome_;
    ImageView* view_;
    QLabel* size_;
    QLabel* figures_;
    QLabel* remarks_;
};

} // namespace texelview
