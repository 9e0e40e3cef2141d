#include "io/files/file_claims.h"

#include "base/messages.h"

namespace texelview::io {

void FileClaims::read(const Paths& inputs) {
    for (const Path& input : inputs)
        if (!input.isEmpty())
            inputs_.insert(identityOf(input));
}

void FileClaims::write(const Path& output, const Paths& mayReplace) {
    if (output.isEmpty())
        return;
    const std::string identity = identityOf(output);
    if (const auto uses = std::ptrdiff_t(inputs_.count(identity));
        uses > 0 && uses > std::ranges::count(mayReplace, identity, identityOf))
        refuse(output.shown() + ": this output would replace an input");
    if (const auto [earlier, isNew] = outputs_.emplace(identity, output); !isNew)
        refuse(output.shown() + ": this output would replace another" +
               (earlier->second == output ? QString() : ", " + earlier->second.shown()));
}

} // namespace texelview::io
