#include <gmock/gmock.h>

#include "secrets/secret.hpp"
#include "support/random_text.hpp"

namespace gatehouse::test {
namespace {

std::string names_in(std::string_view content) {
  Strings names;
  for (const secrets::Secret& secret : secrets::find_secrets(content)) {
    names.push_back(concat(secret.name, ':', line_number_in(content, secret.place)));
  }
  return join(names, ", ");
}

std::string in_base64(std::string_view bytes, size_t width = 0) {
  const std::string digits = concat(letters_and_digits, "+/");
  std::string text;
  for (size_t bit = 0; bit < bytes.size() * 8; bit += 6) {
    const auto byte = [&bytes](size_t at) {
      return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0U;
    };
    text += digits[(byte(bit / 8) << 8U | byte(bit / 8 + 1)) >> (10 - bit % 8) & 63U];
    text += width > 0 && (bit / 6 + 1) % width == 0 ? "\n    " : "";
  }
  return text + "=";
}

std::string widened(std::string_view text, size_t before, size_t after) {
  std::string wide;
  for (const char c : text) {
    wide += concat(std::string(before, '\0'), c, std::string(after, '\0'));
  }
  return wide;
}

/// With what a finding calls each.
std::vector<std::pair<std::string, std::string>> tokens_for(unsigned seed) {
  const auto any = [seed](size_t size) { return random_text(size, letters_and_digits, seed); };
  const std::string hex = random_text(40, "0123456789abcdef", seed);
  return {{"hf_" + random_text(34, letters, seed), "a Hugging Face token"},
          {"ghp_" + any(36), "a GitHub token"},
          {concat("github_pat_", any(22), '_', any(59)), "a GitHub token"},
          {"glpat-" + any(20), "a GitLab token"},
          {"AKIA" + random_text(16, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", seed), "an AWS access key"},
          {"aws_secret_access_key = " + any(40), "an AWS secret access key"},
          {"AIza" + any(35), "a Google API key"},
          {concat("sk-", any(20), "T3BlbkFJ", any(20)), "an OpenAI API key"},
          {concat("sk-proj-", any(74), "T3BlbkFJ", any(74)), "an OpenAI API key"},
          {concat("sk-ant-api03-", any(93), "AA"), "an Anthropic API key"},
          {"nvapi-" + any(64), "an NVIDIA NGC key"},
          {"wandb_v1_" + any(77), "a Weights & Biases key"},
          {"export WANDB_API_KEY=" + hex, "a Weights & Biases key"},
          {"wandb.login(key='" + hex, "a Weights & Biases key"},
          {"ENV WANDB_API_KEY " + hex, "a Weights & Biases key"},
          {"${WANDB_API_KEY:-" + hex, "a Weights & Biases key"},
          {"wandb.login(relogin=True,\\n key=" + hex, "a Weights & Biases key"},
          {"{name: AWS_SECRET_ACCESS_KEY, value: " + any(40), "an AWS secret access key"},
          {concat("redis://:", any(6), "x*(", any(5), "@${HOST}"), "a password in a URL"},
          {"pypi-AgEIcHlwaS5vcmc" + any(150), "a PyPI token"},
          {"xoxb-2914857302-5830174629385-" + any(24), "a Slack token"},
          {concat("postgres://ci:", any(16), "@db.example.com/runs"), "a password in a URL"}};
}

TEST(Secrets, RandomTokensAreFoundAndRedacted) {
  for (unsigned seed = 1; seed <= 100; ++seed) {
    for (const auto& [token, name] : tokens_for(seed)) {
      const std::string text = concat("a\nlogin(\"", token, "\")\n");
      ASSERT_EQ(names_in(text), name + ":2") << token;
      ASSERT_THAT(secrets::redacted(text),
                  testing::AllOf(testing::HasSubstr("[redacted]"), testing::Not(testing::HasSubstr(token))));
    }
  }
}

TEST(Secrets, NoEncodingHidesOne) {
  const std::string key =
      concat("-----BEGIN ", "PRIVATE KEY-----\n", random_text(64), "\n-----END PRIVATE KEY-----\n");
  const std::string token = "hf_" + random_text(34, letters);
  for (const auto& [secret, name] : {std::pair(key, "a private key:1"), {token, "a Hugging Face token:1"}}) {
    const std::string digest = secrets::find_secrets(secret).at(0).digest;
    for (const std::string& form :
         {"\xFF\xFE" + widened(secret, 0, 1), "\xFE\xFF" + widened(secret, 1, 0), widened(secret, 0, 3),
          concat("log", '\0', secret), "data: " + in_base64(secret), "data: " + in_base64(secret, 76),
          "\"a\\n" + in_base64("key: " + in_base64(secret)), in_base64(widened(secret, 0, 1)),
          concat("\"text\": \"done\\n", secret), concat("\\u001b[0m", secret), "?token%3D" + secret}) {
      ASSERT_EQ(names_in(form), name) << form;
      EXPECT_EQ(secrets::find_secrets(form).front().digest, digest);
      EXPECT_EQ(names_in(secrets::redacted(form)), "");
    }
  }
}

TEST(Secrets, APicklesOpcodesHideNone) {
  const std::string token = "hf_" + random_text(34, letters);
  EXPECT_EQ(names_in(concat('\0', 'l', token, "q\x02")), "a Hugging Face token:1");
  EXPECT_EQ(names_in(concat('\0', "hf_load_TheModelFromTheHubAndCacheItAllEv")), "");
}

TEST(Secrets, PlaceholdersAndHashesPass) {
  const std::string hash = random_text(40, "0123456789abcdef");
  for (const std::string& text : Strings{
           "hf_" + std::string(34, 'x'),
           concat("hf_", letters.substr(0, 34)),
           "hf_loadTheModelFromTheHubAndCacheItAll",
           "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",
           "shf_" + random_text(34, letters),
           "ghp_0123456789abcdefghijklmnopqrstuvwxyz",
           "AKIAIOSFODNN7EXAMPLE",
           "hf_YOURHUGGINGFACEACCESSTOKENGOESHERE",
           "xoxb-1234567890-1234567890123-AbCdEfGhIjKlMnOpQrStUvWx",
           "docker://python:3.11.9-slim-bookworm@sha256:" + hash,
           "postgres://app:__DB_PW__@db.acme.io",
           "uses: wandb/login@" + hash,
           "X-Amz-Credential=AKIA" + random_text(16, letters.substr(0, 26)),
           "glpat-YOUR_PERSONAL_ACCESS_TOKEN",
           "nvapi-" + std::string(64, '0'),
           "commit " + hash,
           "wandb @ git+https://github.com/wandb/wandb@" + hash,
           "sha512-" + random_text(86) + "==",
           "postgres://user:password@db.acme.io/x",
           "postgres://app:Zq81kd@localhost/x",
           "https://oauth2:${GITLAB_TOKEN}@gitlab.com/a",
           "https://bot:{secret}@acme.io https://bot:<key>@acme.io",
           "https://bot:%s@acme.io https://bot:$T1mmm@acme.io",
           "ssh://git@github.com:22/a https://acme.io:8080/@handle",
       }) {
    EXPECT_EQ(names_in(text), "") << text;
  }
  EXPECT_EQ(names_in(concat("postgres://app:", "Zq81kd@db.acme.io/x")), "a password in a URL:1");
}

}  // namespace
}  // namespace gatehouse::test
