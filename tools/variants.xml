<tool id="splicecombo_variants" name="SpliceCombo variants" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>score what variants do to splicing</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_0331"/>
    <command detect_errors="aggressive"><![CDATA[
#set $file = {'vcf': 'scored.vcf', 'bcf': 'scored.bcf', 'tsv': 'scored.tsv', 'vep': 'scored.vcf.gz'}[str($layout)]
@ENVIRONMENT@
@LINK_MODEL@
@LINK_GENOME@
@LINK_ANNOTATION@
#if $variants.source == 'history'
    ln -s '$variants.vcf' variants &&
#end if
@SPLICECOMBO@ variants
--model @MODEL@
--genome genome
#if $variants.source == 'history'
    --vcf variants
#else
    --variant="\$(cat '$typed')"
#end if
@ANNOTATION@
--distance $advanced.distance
$advanced.mask
@THREADS@
--format $layout
--output $file
#if $table
    --table table.tsv
#end if
@STAGE_PLOT@
&& mv $file scored
    ]]></command>
    <configfiles>
        <configfile name="typed">#if $variants.source == 'typed'#${variants.variant}#end if#</configfile>
    </configfiles>
    <inputs>
        <expand macro="model"/>
        <expand macro="genome"/>
        <conditional name="variants">
            <param name="source" type="select" label="Take the variants from">
                <option value="history" selected="true">My history</option>
                <option value="typed">A list that I type</option>
            </param>
            <when value="history">
                <param argument="--vcf" type="data" format="vcf,vcf_bgzip,bcf" label="Variants" help="VCF or BCF, sorted or not, for the same assembly as the genome."/>
            </when>
            <when value="typed">
                <param argument="--variant" type="text" area="true" optional="false" label="Variants" help="One a line, as contig:position:REF:ALT, such as chr1:3914:G:A.">
                    <sanitizer sanitize="false"/>
                    <validator type="empty_field" message="Type at least one variant"/>
                </param>
            </when>
        </conditional>
        <expand macro="annotation" min="0" need="Recommended. If none is chosen, both strands are scored."/>
        <param name="layout" argument="--format" type="select" label="Output format">
            <option value="vcf" selected="true">VCF: the input, with the scores in INFO</option>
            <option value="bcf">BCF: the same, for sorted input</option>
            <option value="tsv">Table: a row for each allele and gene</option>
            <option value="vep">VEP: the file that its SpliceAI plugin reads</option>
        </param>
        <param argument="--table" type="boolean" checked="true" label="Also make the table"/>
        <expand macro="stage_plot_choice" label="Plot the allele with the highest score"/>
        <section name="advanced" title="Advanced settings" expanded="false">
            <param argument="--distance" type="integer" min="0" max="5000" value="50" label="Distance" help="How far from a variant a gained or lost site may lie."/>
            <param argument="--mask" type="boolean" truevalue="--mask" falsevalue="" checked="false" label="Mask" help="Ignore gains at annotated sites and losses at unannotated ones. Needs known genes."/>
            <expand macro="annotation_settings"/>
        </section>
    </inputs>
    <outputs>
        <data name="scored" format="vcf" from_work_dir="scored" label="@JOB@: variants scored by @MODEL_NAME@">
            <change_format>
                <when input="layout" value="bcf" format="bcf"/>
                <when input="layout" value="tsv" format="tabular"/>
                <when input="layout" value="vep" format="vcf_bgzip"/>
            </change_format>
            <actions>
                <expand macro="genome_build"/>
            </actions>
        </data>
        <data name="rows" format="tabular" from_work_dir="table.tsv" label="@JOB@: a row for each allele and gene">
            <filter>table and layout != 'tsv'</filter>
            <actions>
                <expand macro="genome_build"/>
            </actions>
        </data>
        <expand macro="stage_plot" label="the allele with the highest score"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <expand macro="arabidopsis_model"/>
            <expand macro="history_genome" file="test.fa.gz" ftype="fasta.gz"/>
            <conditional name="variants">
                <param name="source" value="history"/>
                <param name="vcf" value="variants.vcf" ftype="vcf"/>
            </conditional>
            <expand macro="known_genes"/>
            <param name="picture" value="png"/>
            <output name="scored" ftype="vcf">
                <metadata name="dbkey" value="araTha1"/>
                <assert_contents>
                    <has_line_matching expression=".*\tbroken_donor\t.*SC_MAX=(1\.0|0\.[89])\d*\tGT\t0/1"/>
                    <has_text text="SC_SKIP=symbolic"/>
                </assert_contents>
            </output>
            <output name="rows" ftype="tabular">
                <assert_contents>
                    <has_n_columns n="26"/>
                    <has_n_lines n="8"/>
                </assert_contents>
            </output>
            <expand macro="picture_output" name="plot"/>
        </test>
        <test expect_num_outputs="1">
            <expand macro="arabidopsis_model"/>
            <expand macro="cached_genome"/>
            <conditional name="variants">
                <param name="source" value="typed"/>
                <param name="variant" value="chr1_1953307:1591:G:A"/>
            </conditional>
            <param name="layout" value="tsv"/>
            <output name="scored" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_text text="&#9;donor_loss&#9;NA&#9;"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Scores how each ALT allele changes splicing: the gain and the loss of an acceptor and of a
donor, each from 0 to 1. It takes SNVs, indels, MNVs and records with several ALT alleles.
Start with a cut-off of 0.5; use 0.2 deep in introns, and 0.8 for a short, surer list.

This is a research tool, not for diagnosis. It runs with a model of any species, but only
human variants were validated. SpliceAI's cut-offs do not carry over.

@MODEL_HELP@

**Outputs**

The **VCF** is the input with these INFO fields added::

    SC        ALLELE|SYMBOL|DS_AG|DS_AL|DS_DG|DS_DL|DP_AG|DP_AL|DP_DG|DP_DL, as in SpliceAI
    SC_USAGE  the REF and the ALT usage of each of those four sites
    SC_MAX    each allele's highest score, to filter on with bcftools
    SC_SKIP   why an allele has no score

The **table** has a row for each allele and gene. These are its first columns::

    contig  pos   id   ref  alt  gene    strand  score  effect
    chr1    3914  rs1  G    A    NAC001  +       1      donor_loss

The **plot** shows the sites round the allele with the highest score, in REF and in ALT. To draw
another, type it in alone.
    ]]></help>
    <expand macro="citations"/>
</tool>
