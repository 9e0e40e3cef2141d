#pragma once

#include "core/sources/image_look.h"
#include "io/image_file.h"

#include <QDateTime>

namespace texelview {

class Source;

/// Changes whenever a source's pixels do.
struct Revision {
    FileStamp file;
    /// Of a live image, from 1.
    std::int64_t update = 0;

    bool operator==(const Revision&) const = default;
};

struct Upload {
    texel::Engine engine;
    texel::Surface surface;
};

/// The display range that makes a frame readable at once.
enum class Opening { None, ZeroToOne, Auto, Window };

/// One picture of a source, as it was read.
struct Frame : io::Description {
    std::shared_ptr<Source> source;
    /// Empty if it comes from no file.
    Path path;
    io::Part part;
    Revision revision;
    /// Its pixels are in one of these, or in both; a video's may be in neither. Those on the host outlive the
    /// GPU.
    texel::Image onHost;
    std::optional<Upload> onEngine;
    Opening opening = Opening::None;
    /// Why a file met while browsing cannot be shown; it then has no pixels.
    QString failure;
    /// Of a source that changes: one that gives the rest of it as it was then.
    std::shared_ptr<Source> snapshot;
    /// What its sender has asked for.
    std::optional<OverlayStyle> overlay;

    /// Where its other frames and layers are read.
    const std::shared_ptr<Source>& stack() const { return snapshot ? snapshot : source; }

    /// On the host, wherever they lie.
    texel::Image pixels() const;
    /// Empty unless they lie on this engine.
    texel::Surface readyOn(const texel::Engine& engine) const {
        return onEngine && onEngine->engine == engine ? onEngine->surface : texel::Surface{};
    }
    /// Uploads them if need be.
    texel::Surface on(const texel::Engine& engine) const;
    /// Empty unless it is a video's, and stores that.
    texel::Surface lumaOn(const texel::Engine& engine) const;
};

/// The contents of a file that is not on the disk.
struct Encoding {
    QByteArray bytes;
    QString extension;
};

/// Where frames come from: a file, a paste or a running program. A shared_ptr owns it, and any thread may
/// call it.
class Source : public std::enable_shared_from_this<Source> {
public:
    virtual ~Source() = default;

    /// For one without a file.
    virtual QString name() const { return {}; }
    /// Cheap to ask for.
    virtual Revision revision() const { return {}; }
    virtual io::FileInfo describe(const io::ReadOptions& options) { return read(options).info; }
    virtual Frame read(const io::ReadOptions& options) = 0;
    /// All its frames as texel::mosaicOf() takes them, if they lie so on that engine.
    virtual std::vector<texel::Surface> stripsOn(const texel::Engine&) const { return {}; }
    /// What its pixels were decoded from, if it is a result of the export panel.
    virtual Encoding encoding() const { return {}; }
    /// No file and no sender can give its pixels again.
    virtual bool isOnlyCopy() const { return false; }
    /// A running program changes it, and it is never written to disk unasked.
    virtual bool isLive() const { return false; }

    const QDateTime made = QDateTime::currentDateTimeUtc();
};

} // namespace texelview
