#pragma once

#include "model/compare/comparison.h"

#include <QElapsedTimer>

namespace texelview {

/// Those of the side whose statistics are looked at. They are found on the host, so nothing waits for them. A
/// small live image gets them a few times a second, and a large one once its sender rests.
class Percentiles : public QObject {
    Q_OBJECT

public:
    static constexpr std::array shares{0.01, 0.25, 0.5, 0.75, 0.99};

    explicit Percentiles(Comparison& comparison);

    void setWanted(bool isWanted);
    /// For each own channel, one for each share. Empty unless they are of the image as it is now, or of a
    /// small
    /// live one as it just was.
    std::vector<std::vector<double>> values() const;

signals:
    void changed();

private:
    using Question = std::pair<texel::Surface, std::optional<texel::Rect>>;

    Question question() const;
    void find();

    bool isLarge() const;

    const Comparison& comparison_;
    const Summaries& summaries_;
    QElapsedTimer sinceChange_;
    bool isWanted_ = false;
    Question found_;
    std::vector<std::vector<double>> values_;
    Delay soon_{150, [this] { find(); }};
    DisposableJob job_;
};

} // namespace texelview
