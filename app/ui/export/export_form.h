#pragma once

#include "core/batch/export_choices.h"

#include <QWidget>

class QFormLayout;

namespace texelview {

/// The controls of ExportChoices. It offers only what the format has.
class ExportForm : public QWidget {
    Q_OBJECT

public:
    /// `sourceExtension` is what the source's own format comes to. `isTurnedJpeg` says that the source is a
    /// JPEG whose steps would leave its coefficients.
    ExportForm(const ExportChoices& choices, QString sourceExtension, bool isTurnedJpeg);

    const ExportChoices& choices() const { return choices_; }
    /// Empty for a batch in which each file keeps its own.
    QString extension() const;
    void setBatch(bool isBatch);
    /// The one that a target size has led to.
    void showQuality(int quality);
    /// Only then has the background a use.
    void setTransparent(bool isTransparent);

signals:
    void changed();

private:
    void addPresets();
    void addBackground();
    void addFormat();
    void addCoefficients();
    void addQuality();
    void addChoice(const char* name, const QString& label, const QStringList& texts,
                   const std::function<int()>& get, const std::function<void(int)>& set);
    /// A box of usual amounts, in which any other may be typed. Its first entry stands for none.
    QWidget* addAmount(const char* name, const QString& label, const QStringList& texts, const QString& unit,
                       std::optional<int>& amount);
    void announce();
    bool isLossy() const;

    ExportChoices choices_;
    QString sourceExtension_;
    bool isTurnedJpeg_;
    bool isBatch_ = false;
    bool isTransparent_ = false;
    std::optional<int> qualityFound_;
    QFormLayout* form_;
    std::vector<std::function<void()>> refreshers_;
};

} // namespace texelview
