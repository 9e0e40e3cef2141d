#pragma once

#include "base/job_queue.h"
#include "model/compare/comparer.h"
#include "model/compare/matching.h"

#include <QObject>
#include <QString>

namespace texelview {

/// Keeps a pair matched in the background.
class Matcher : public QObject {
    Q_OBJECT

public:
    Matcher();

    void update(const Comparer::Pair& sides, const Matching& matching);

    /// B is empty while it is on its way, and if it cannot be matched.
    Comparer::Pair pair() const { return {sides_.engine, matched_.a, matched_.b, matched_.asStored}; }
    const Matched& matched() const { return matched_; }
    /// Why the mask or the border does not fit.
    const QString& problem() const { return problem_; }
    bool isBusy() const { return job_.isBusy(); }

signals:
    void changed();
    void failed(const std::exception_ptr& failure);

private:
    Comparer::Pair sides_;
    Matching matching_;
    Matched matched_;
    QString problem_;
    DisposableJob job_;
};

} // namespace texelview
