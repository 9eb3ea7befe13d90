#include "bench/worker/offer.h"

#include "bench/base/array.h"
#include "bench/base/build_info.h"
#include "bench/problems/problem.h"
#include "bench/worker/protocol.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct offered_variant named(const char *problem, const char *name) {
    struct offered_variant variant = {0};
    snprintf(variant.problem, sizeof variant.problem, "%s", problem);
    snprintf(variant.name, sizeof variant.name, "%s", name);
    return variant;
}

static void set_facts(struct offer *offer, const char *compiler, const char *build_type,
                      const char *commit) {
    snprintf(offer->compiler, sizeof offer->compiler, "%s", compiler);
    snprintf(offer->build_type, sizeof offer->build_type, "%s", build_type);
    snprintf(offer->commit, sizeof offer->commit, "%s", commit);
}

bool offer_add(struct offer *offer, const struct offered_variant *variant,
               struct failure *failure) {
    struct offered_variant *grown =
        array_grow(offer->variants, &offer->capacity, offer->count + 1, sizeof *grown);
    if (grown == NULL) {
        return fail_out_of_memory(failure);
    }
    offer->variants = grown;
    grown[offer->count++] = *variant;
    return true;
}

bool offer_add_outsider(struct offer *offer, const char *problem, const char *name, bool threaded,
                        struct failure *failure) {
    struct offered_variant variant = named(problem, name);
    variant.threaded = threaded;
    variant.runs[KR_ISA_PORTABLE] = true;
    return offer_add(offer, &variant, failure);
}

bool offer_of_this_build(struct offer *offer, struct failure *failure) {
    set_facts(offer, build_info.compiler, build_info.build_type, build_info.commit);
    for (size_t p = 0; p < problem_count; p++) {
        const kr_variant_table *table = problems[p]->variants;
        for (size_t v = 0; v < table->count; v++) {
            const kr_variant *variant = &table->variants[v];
            struct offered_variant offered = named(problems[p]->name, variant->name);
            offered.vector = variant->vector;
            offered.threaded = variant->threaded;
            for (kr_isa isa = 0; isa < KR_ISA_COUNT; isa++) {
                offered.runs[isa] = kr_variant_kernel(variant, isa) != NULL;
            }
            if (!offer_add(offer, &offered, failure)) {
                return false;
            }
        }
    }
    return true;
}

const struct offered_variant *offer_find(const struct offer *offer, const char *problem,
                                         const char *name) {
    for (size_t i = 0; i < offer->count; i++) {
        const struct offered_variant *variant = &offer->variants[i];
        if (strcmp(variant->problem, problem) == 0 &&
            (name == NULL || strcmp(variant->name, name) == 0)) {
            return variant;
        }
    }
    return NULL;
}

kr_isa offer_best_isa(const struct offered_variant *variant) {
    kr_isa isa = KR_ISA_COUNT - 1;
    while (isa != KR_ISA_PORTABLE && !variant->runs[isa]) {
        isa--;
    }
    return isa;
}

void offer_free(struct offer *offer) {
    free(offer->variants);
    *offer = (struct offer){0};
}

// Takes both. NULL if either is, so that a list is built without a check at each step.
static json_t *appended(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) != 0) {
        json_decref(list);
        return NULL;
    }
    return list;
}

static json_t *variant_to_message(const struct offered_variant *variant) {
    json_t *isas = json_array();
    for (kr_isa isa = 0; isa < KR_ISA_COUNT; isa++) {
        if (variant->runs[isa]) {
            isas = appended(isas, json_string(kr_isa_name(isa)));
        }
    }
    return json_pack("{ss ss sb sb so}", "problem", variant->problem, "name", variant->name,
                     "vector", variant->vector, "threaded", variant->threaded, "isas", isas);
}

json_t *offer_to_message(const struct offer *offer) {
    json_t *variants = json_array();
    for (size_t i = 0; i < offer->count; i++) {
        variants = appended(variants, variant_to_message(&offer->variants[i]));
    }
    return json_pack("{ss si ss ss ss so}", "status", "ok", "version", PROTOCOL_VERSION, "compiler",
                     build_info.compiler, "build_type", build_info.build_type, "commit",
                     build_info.commit, "variants", variants);
}

static struct offered_variant variant_from_message(const json_t *message) {
    struct offered_variant variant =
        named(message_text(message, "problem"), message_text(message, "name"));
    variant.vector = json_is_true(json_object_get(message, "vector"));
    variant.threaded = json_is_true(json_object_get(message, "threaded"));
    const json_t *isas = json_object_get(message, "isas");
    for (size_t i = 0; i < json_array_size(isas); i++) {
        const char *name = json_string_value(json_array_get(isas, i));
        kr_isa isa;
        if (name != NULL && kr_isa_from_name(name, &isa)) {
            variant.runs[isa] = true;
        }
    }
    return variant;
}

bool offer_from_message(const json_t *message, struct offer *offer, struct failure *failure) {
    set_facts(offer, message_text(message, "compiler"), message_text(message, "build_type"),
              message_text(message, "commit"));
    const json_t *variants = json_object_get(message, "variants");
    for (size_t i = 0; i < json_array_size(variants); i++) {
        struct offered_variant variant = variant_from_message(json_array_get(variants, i));
        if (!offer_add(offer, &variant, failure)) {
            return false;
        }
    }
    return true;
}
