#pragma once

#include "model/compare/summaries.h"

namespace texelview {

/// Those of the side whose statistics are looked at. They take several trips, so nothing waits for them, and
/// a live image gets them a few times a second.
class Percentiles : public QObject {
    Q_OBJECT

public:
    static constexpr std::array shares{0.01, 0.25, 0.5, 0.75, 0.99};

    explicit Percentiles(const Summaries& summaries);

    void setWanted(bool isWanted);
    /// For each own channel, one for each share. Empty unless they are of the image as it is now, or
    /// `mayBeOld`.
    std::vector<std::vector<double>> values(bool mayBeOld) const {
        return mayBeOld || found_ == question() ? values_ : std::vector<std::vector<double>>();
    }

signals:
    void changed();

private:
    using Question = std::pair<texel::Surface, std::optional<texel::Rect>>;

    Question question() const;
    void find();

    const Summaries& summaries_;
    bool isWanted_ = false;
    Question found_;
    std::vector<std::vector<double>> values_;
    Delay soon_{150, [this] { find(); }};
    DisposableJob job_;
};

} // namespace texelview
