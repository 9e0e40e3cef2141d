#pragma once

#include "base/job_queue.h"
#include "core/batch/export.h"
#include "core/sources/pasted.h"

namespace texelview {

/// The image's file with its coefficients kept. Empty if the settings need another encoding, or the file no
/// longer holds the pixels that were read.
std::optional<io::EncodedImage> turnedJpegOf(const Frame& image, const QString& extension,
                                             const ProcessSettings& settings);

/// Encodes an image in the background, and reads the bytes back. The newest request wins.
class ExportPreview : public QObject {
    Q_OBJECT

public:
    struct Outcome {
        /// What went into the encoder, and what came out of the decoder.
        Frame before;
        Frame after;
        qsizetype bytes = 0;
        std::optional<int> quality;
        QStringList remarks;
    };

    ExportPreview(texel::Engine engine, Frame image);

    /// The settings hold all the steps.
    void request(const QString& extension, const ProcessSettings& settings);

signals:
    void ready(const texelview::ExportPreview::Outcome& outcome);
    void failed(const std::exception_ptr& failure);

private:
    /// The last result of the steps, so that another quality only encodes again.
    struct Prepared {
        QString extension;
        io::Recipe recipe;
        PreparedResult result;
        Frame shown;
    };

    texel::Engine engine_;
    Frame image_;
    std::shared_ptr<const Prepared> prepared_;
    DisposableJob job_;
};

} // namespace texelview
