#include "bench/worker/catalog.h"

#include "bench/base/build_info.h"
#include "bench/base/placement.h"
#include "bench/worker/protocol.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_copy(struct catalog *catalog, struct catalog_item item) {
    item.problem = item.problem != NULL ? arena_text(&catalog->arena, item.problem) : NULL;
    item.name = arena_text(&catalog->arena, item.name);
    item.method = arena_text(&catalog->arena, item.method);
    catalog->items =
        array_grow(catalog->items, &catalog->capacity, catalog->count + 1, sizeof item);
    catalog->items[catalog->count++] = item;
}

void catalog_add(struct catalog *catalog, const char *problem, const char *name, bool threaded) {
    add_copy(catalog, (struct catalog_item){problem, name, "", .threaded = threaded,
                                            .runs = {[KR_ISA_PORTABLE] = true}});
}

void catalog_of_this_build(struct catalog *catalog) {
    for (size_t p = 0; p < problem_count; p++) {
        const kr_variant_table *table = problems[p]->variants;
        for (size_t v = 0; v < table->count; v++) {
            const kr_variant *variant = &table->variants[v];
            struct catalog_item item = {
                .problem = problems[p]->name,
                .name = variant->name,
                .method = variant->method,
                .vector = variant->vector,
                .threaded = variant->threaded,
                .fastest = strcmp(variant->name, table->fastest) == 0,
                .closed_form = recipe_admits(&(struct recipe){.closed_forms_only = true}, variant)};
            for (kr_isa isa = 0; isa < KR_ISA_COUNT; isa++) {
                item.runs[isa] = kr_variant_kernel(variant, isa) != NULL;
            }
            add_copy(catalog, item);
        }
    }
}

bool catalog_item_solves(const struct catalog_item *item, const char *problem) {
    return problem == NULL || item->problem == NULL || strcmp(item->problem, problem) == 0 ||
           (strcmp(item->problem, ANY_USER_PROBLEM) == 0 && problem_find(problem) == NULL);
}

const struct catalog_item *catalog_find(const struct catalog *catalog, const char *problem,
                                        const char *name) {
    for (size_t i = 0; i < catalog->count; i++) {
        const struct catalog_item *item = &catalog->items[i];
        if (catalog_item_solves(item, problem) && (name == NULL || strcmp(item->name, name) == 0)) {
            return item;
        }
    }
    return NULL;
}

kr_isa catalog_best_isa(const struct catalog_item *item) {
    kr_isa isa = KR_ISA_COUNT - 1;
    while (isa != KR_ISA_PORTABLE && !item->runs[isa]) {
        isa--;
    }
    return isa;
}

void catalog_free(struct catalog *catalog) {
    free(catalog->items);
    arena_free(&catalog->arena);
    json_decref(catalog->description);
    *catalog = (struct catalog){0};
}

static json_t *item_to_message(const struct catalog_item *item) {
    json_t *isas = json_array();
    for (kr_isa isa = 0; isa < KR_ISA_COUNT; isa++) {
        if (item->runs[isa]) {
            json_array_append_new(isas, json_string(kr_isa_name(isa)));
        }
    }
    return json_pack("{ss ss sb sb so ss sb sb}", "problem", item->problem, "name", item->name,
                     "vector", item->vector, "threaded", item->threaded, "isas", isas, "method",
                     item->method, "fastest", item->fastest, "closed_form", item->closed_form);
}

json_t *catalog_to_message(const struct catalog *catalog) {
    json_t *variants = json_array();
    for (size_t i = 0; i < catalog->count; i++) {
        json_array_append_new(variants, item_to_message(&catalog->items[i]));
    }
    return json_pack("{ss si ss ss ss ss so sO* si}", "status", "ok", "version", PROTOCOL_VERSION,
                     "compiler", build_info.compiler, "flags", build_info.flags, "build_type",
                     build_info.build_type, "commit", build_info.commit, "variants", variants,
                     "problem", catalog->description, "placements", (int)catalog->placements);
}

static struct catalog_item item_from_message(const json_t *message) {
    struct catalog_item item = {.problem = json_text_of(message, "problem"),
                                .name = json_text_of(message, "name"),
                                .method = json_text_of(message, "method"),
                                .vector = json_is_true(json_object_get(message, "vector")),
                                .threaded = json_is_true(json_object_get(message, "threaded")),
                                .fastest = json_is_true(json_object_get(message, "fastest")),
                                .closed_form =
                                    json_is_true(json_object_get(message, "closed_form"))};
    const json_t *isas = json_object_get(message, "isas");
    for (size_t i = 0; i < json_array_size(isas); i++) {
        const char *name = json_string_value(json_array_get(isas, i));
        kr_isa isa;
        if (name != NULL && kr_isa_from_name(name, &isa)) {
            item.runs[isa] = true;
        }
    }
    return item;
}

void catalog_from_message(const json_t *message, struct catalog *catalog) {
    snprintf(catalog->compiler, sizeof catalog->compiler, "%s", json_text_of(message, "compiler"));
    snprintf(catalog->flags, sizeof catalog->flags, "%s", json_text_of(message, "flags"));
    snprintf(catalog->build_type, sizeof catalog->build_type, "%s",
             json_text_of(message, "build_type"));
    catalog->placements =
        (size_t)fmax(0, fmin(message_number(message, "placements", 0), PLACEMENTS));
    catalog->description = json_incref(json_object_get(message, "problem"));
    const json_t *variants = json_object_get(message, "variants");
    for (size_t i = 0; i < json_array_size(variants); i++) {
        add_copy(catalog, item_from_message(json_array_get(variants, i)));
    }
}

struct costs costs_of(const kr_variant *variant, const struct batch *batch, int threads) {
    size_t count = batch->cases < COSTED_CASES ? batch->cases : COSTED_CASES;
    struct costs costs = {0};
    double most_work = 0;
    for (size_t i = 0; i < count; i++) {
        size_t index = spread_case(i, count, batch->cases);
        kr_extent extent = case_extent(batch, index);
        double work = fmax(1, variant->work(extent));
        costs.work += work * (double)batch->cases / (double)count;
        costs.largest = work > most_work ? index : costs.largest;
        most_work = fmax(work, most_work);
        costs.memory = fmax(costs.memory, variant->memory(extent, variant->threaded ? threads : 1));
    }
    return costs;
}
