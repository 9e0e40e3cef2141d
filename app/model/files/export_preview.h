#pragma once

#include "base/job_queue.h"
#include "core/batch/export.h"
#include "core/pairs/frame_pair.h"
#include "core/sources/pasted.h"

namespace texelview {

/// The image's file with its coefficients kept. Empty if the settings need another encoding, or the file no
/// longer holds the pixels that were read.
std::optional<io::EncodedImage> turnedJpegOf(const Frame& image, const QString& extension,
                                             const ProcessSettings& settings);

/// Encodes an image in the background, reads the bytes back and scores them. The newest request wins.
class ExportPreview : public QObject {
    Q_OBJECT

public:
    struct Request {
        QString extension;
        /// They hold all the steps.
        ProcessSettings settings;
    };
    struct Outcome {
        /// Its source keeps the bytes.
        Frame decoded;
        /// What went into the encoder and what came out of it, both over the background.
        Frame before;
        Frame after;
        bool isTransparent = false;
        qsizetype bytes = 0;
        /// "AVIF, quality 60"
        QString title;
        std::optional<int> quality;
        QStringList remarks;
        /// They come a little later.
        std::optional<PairMeasures> measures;
    };

    ExportPreview(texel::Engine engine, Frame image);

    /// One after the other.
    void request(const std::vector<Request>& requests);

signals:
    /// Without the measures, and again with them.
    void ready(int index, const texelview::ExportPreview::Outcome& outcome);
    void failed(int index, const QString& cause);

private:
    /// The last result of the steps, so that another quality only encodes again.
    struct Prepared {
        QString extension;
        io::Recipe recipe;
        QColor background;
        PreparedResult result;
        Frame shown;
    };

    static std::shared_ptr<const Prepared> prepare(const texel::Engine& engine, const Frame& image,
                                                   const Request& request);
    static Outcome encode(const Frame& image, const Prepared& prepared, const Request& request);

    texel::Engine engine_;
    Frame image_;
    std::shared_ptr<const Prepared> prepared_;
    DisposableJob job_;
};

} // namespace texelview
