#pragma once

#include "core/ranking/pair_result.h"

namespace texelview {

/// Keeps the files of one reference open while their parts are gone through. For one thread at a time.
class OpenSources {
public:
    std::array<std::shared_ptr<Source>, 2> of(const PairResult& pair);

private:
    Path reference_;
    std::map<Path, std::shared_ptr<Source>> open_;
};

struct PartChoices {
    /// Otherwise the sides' frame is the only one. Their layer is so if they name one.
    bool coversFrames = true;
    /// Groups of bands, and a lone part, are listed like any other.
    bool listsEach = false;
    /// If films are to be aligned.
    std::function<std::shared_ptr<const FilmAlignment>(const PairResult& films)> align;
};

/// One pair for each frame and layer of either file. One that only one side has is an error, unless that
/// side's format holds no more than one.
std::vector<PairResult> partsOf(const PairResult& pair, OpenSources& open, const PartChoices& choices = {});
bool hasOnePart(const PairResult& pair, OpenSources& open);

/// The canvas that these lie on, the first being the reference. Those that cannot be read do not count.
std::optional<texel::Rect> canvasOf(const std::vector<ImageRequest>& images);

} // namespace texelview
