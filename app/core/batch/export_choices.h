#pragma once

#include "core/batch/batch.h"

namespace texelview {

/// What is chosen in the export panel, for one file or for many.
struct ExportChoices {
    /// An extension; empty for each source's own.
    QString format;
    int quality = 90;
    /// Of a format that can be either.
    bool isLossless = false;
    std::optional<int> maxKilobytes;
    std::optional<io::Chroma> chroma;
    std::optional<int> longEdge;
    /// Among the convert step's choices.
    std::optional<int> space;
    io::KeptMetadata metadata = io::KeptMetadata::Public;
    /// Behind transparency: in a format without alpha, and for scoring in any.
    QColor background = Qt::white;
    /// A JPEG that is only turned is not encoded again. This is never remembered as off.
    bool prefersCoefficients = true;

    /// As they were last time, unless the command line's options say otherwise.
    static ExportChoices remembered(const io::WriteOptions& given);
    void remember() const;
    /// Small, in the colours that every browser shows, and without a trace of where it was taken.
    static ExportChoices forTheWeb();

    QString extensionFor(const io::Description& source, const Path& path) const;
    bool isLossyIn(const QString& extension) const;
    /// Without an extension, for a batch in which each file keeps its own format.
    io::WriteOptions optionsFor(const QString& extension, io::WriteOptions options) const;
    /// They follow the image's own.
    std::vector<texel::Step> lastSteps(bool isData) const;

    bool operator==(const ExportChoices&) const = default;
};

} // namespace texelview
