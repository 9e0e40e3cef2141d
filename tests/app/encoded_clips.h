#pragma once

#include "app/program.h"
#include "support/clips.h"
#include "support/needs.h"
#include <QJsonArray>

/// A folder with clip.y4m, and FFmpeg to make other videos of it.
class ClipFiles : public Files {
public:
    explicit ClipFiles(int frames = 40) { add("clip.y4m", clips::y4m(clips::times(frames))); }

    /// "0" if it went well.
    QString ffmpeg(const QString& line) const {
        return Run(*this, QProcess::splitCommand("-v error -nostdin -y " + line), {}, {}, "ffmpeg").outcome();
    }

    /// Adds good.mp4, poor.mp4, and late.mp4, which is the best but comes two frames late.
    bool addThreeEncodes() const {
        const QString codec = "-i clip.y4m -c:v libx264 -g 12 -colorspace smpte170m ";
        return ffmpeg(codec + "-crf 24 good.mp4") + ffmpeg(codec + "-crf 36 poor.mp4") +
                   ffmpeg(codec + "-crf 16 -vf tpad=start=2,trim=end_frame=40 late.mp4") ==
               "000";
    }
};

/// Of `compare --json`, in the order of their frames.
inline QList<QJsonObject> framesIn(const QJsonObject& candidate) {
    QList<QJsonObject> frames;
    for (const auto& pair : candidate["pairs"].toArray())
        frames << pair.toObject();
    std::ranges::sort(frames, {}, [](const QJsonObject& each) { return each["frame"].toInt(); });
    return frames;
}
