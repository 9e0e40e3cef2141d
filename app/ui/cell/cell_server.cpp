#include "ui/cell/cell_server.h"
#include "base/messages.h"

#include "ui/cell/cell.h"
#include "ui/desktop/application.h"
#include "ui/widgets/theme.h"

#include <QJsonDocument>

#include <fcntl.h>
#include <unistd.h>

namespace texelview {

namespace {

/// Messages in both ways are these two lengths, JSON, and a file.
using Lengths = std::array<std::uint32_t, 2>;

class CellServer {
public:
    explicit CellServer(int descriptor) : python_(descriptor) {}

private:
    void readAll() {
        try {
            for (Lengths lengths{};;) {
                python_.read(lengths.data(), sizeof lengths);
                QByteArray text(lengths[0], Qt::Uninitialized);
                python_.read(text.data(), text.size());
                mailbox_.reply([this, request = QJsonDocument::fromJson(text).object()] { serve(request); });
            }
        } catch (const texel::Error&) {
            // Nothing is left to save, and a long step would keep the GPU's memory.
            _exit(0);
        }
    }

    void tell(int cell, QJsonObject message, const QByteArray& file) const {
        message["cell"] = cell;
        const QByteArray text = QJsonDocument(message).toJson(QJsonDocument::Compact);
        const Lengths lengths{std::uint32_t(text.size()), std::uint32_t(file.size())};
        const QByteArray all =
            QByteArray(reinterpret_cast<const char*>(lengths.data()), sizeof lengths) + text + file;
        python_.write(all.data(), all.size());
    }

    void serve(const QJsonObject& request) {
        const int cell = request["cell"].toInt();
        QJsonObject answer{{"answers", request["asks"]}};
        try {
            if (request["kind"] == "open")
                cells_.try_emplace(cell, request, std::bind_front(&CellServer::tell, this, cell));
            else if (request["kind"] == "close")
                cells_.erase(cell);
            else if (cells_.contains(cell))
                return cells_.at(cell).serve(request);
        } catch (const std::exception&) {
            answer["failure"] = messageOf(std::current_exception());
        }
        tell(cell, answer, {});
    }

    const io::Socket python_;
    std::map<int, Cell> cells_;
    Worker mailbox_;
    std::jthread reader_{[this] { readAll(); }};
};

} // namespace

void serveCells() {
    // The helpers of Python's metrics must not keep the socket open.
    const int python = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const Application application;
    setUpApplication();
    const CellServer server(python);
    QApplication::exec();
}

} // namespace texelview
