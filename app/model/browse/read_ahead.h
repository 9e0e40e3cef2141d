#pragma once

#include "model/browse/image_cache.h"
#include "model/view/stage.h"

namespace texelview {

/// Reads the images that browsing may come to next, and draws the frames that would show them.
class ReadAhead : public QObject {
    Q_OBJECT

public:
    struct Forecast {
        /// The likeliest first. Each has a request for each of `documents`.
        QList<std::vector<ImageRequest>> places;
        std::vector<const Document*> documents;
        /// As it will be on arriving.
        ViewState view;
        texel::Size frameSize;
        texel::Look look;
    };

    explicit ReadAhead(Stage& stage);

    void prepare(const Forecast& forecast);
    void cancel();
    std::optional<LoadedImage> find(const ImageRequest& request) { return cache_.find(request); }
    bool isBusy() const { return reading_.isBusy() || drawing_.isBusy() || pause_.isActive(); }

private:
    void read();
    void draw();

    Stage& stage_;
    Forecast forecast_;
    std::optional<texel::Engine> engine_;
    /// Small images cost little memory but an array each.
    ImageCache cache_{48};
    QTimer pause_;
    LatestJob reading_;
    LatestJob drawing_;
};

} // namespace texelview
