#pragma once

#include "core/sources/source.h"
#include "io/recipes/recipe.h"

#include <mutex>

namespace texelview {

/// A live or a pasted image, as a step's second image.
class LinkedImage : public io::OpenSecondImage {
public:
    explicit LinkedImage(const Frame& image)
        : OpenSecondImage(image.pixels()), source_(image.source), part_(image.part) {}

    const std::shared_ptr<Source>& source() const { return source_; }
    texel::SecondImagePtr like(const io::Part& wanted) const override {
        const std::scoped_lock lock(mutex_);
        if (const std::pair key(source_->revision(), wanted.frame); !last_ || key != lastKey_) {
            const bool hasThatFrame =
                wanted.frame <= source_->describe(part_.at(1, part_.layer).reading()).frameCount;
            last_ = std::make_shared<const SecondImage>(
                source_->read(part_.at(hasThatFrame ? wanted.frame : 1, part_.layer).reading()).pixels());
            lastKey_ = key;
        }
        return last_;
    }

    /// Null for a step that has none.
    static const LinkedImage* of(const texel::Step& step) {
        return dynamic_cast<const LinkedImage*>(step.image.get());
    }

private:
    const std::shared_ptr<Source> source_;
    const io::Part part_;
    mutable std::mutex mutex_;
    mutable texel::SecondImagePtr last_;
    mutable std::pair<Revision, int> lastKey_;
};

} // namespace texelview
